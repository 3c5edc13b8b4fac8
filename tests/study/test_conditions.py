from gamelearn.study.conditions import observation_rounds
from gamelearn.study.load import load_study


def test_a_treatment_is_not_taken_for_shares_by_its_name(tmp_path):
    (tmp_path / "rounds.csv").write_text(
        "subject,round,action,opponent_action,share_x,share_info\na,1,x,y,,on\na,2,x,y,0.5,on\n"
    )
    (tmp_path / "study.yaml").write_text(
        "name: t\ndata: rounds.csv\ntreatments: [share_info]\nobserve: shares\n"
        "games: {g: {rows: [x, y], payoffs: [[1, 0], [0, 1]]}}\n"
    )
    assert observation_rounds(load_study(tmp_path / "study.yaml"))[0].tolist() == [False, True]
