"""Small simulated studies."""

import yaml

import gamelearn

UNEQUAL = {
    "rows": ["a", "b"],
    "columns": ["x", "y", "z"],
    "payoffs": [[[4, 0], [0, 3], [1, 2]], [[0, 5], [3, 0], [2, 2]]],
}
HAWK_DOVE = {"rows": ["hawk", "dove"], "payoffs": [[-2, 8], [0, 4]]}
LEARNER = {"model": "gamma_belief", "parameters": {"alpha": {"normal": [0, 0.3]}, "beta": 1, "gamma": 0.5}}
RUN = {"rounds": 5, "matching": "random"}


def simulated_study(folder, game=HAWK_DOVE, population=(LEARNER,), study=None, seed=0, **experiment):
    design = {
        "experiments": {"e": {"sessions": [6], "runs": RUN} | experiment},
        "population": list(population),
        "seed": seed,
    }
    settings = {"name": "s", "data": {"simulate": "design.yaml"}, "games": {"g": game}} | (study or {})
    (folder / "design.yaml").write_text(yaml.safe_dump(design))
    (folder / "study.yaml").write_text(yaml.safe_dump(settings))
    return gamelearn.load_study(folder / "study.yaml")
