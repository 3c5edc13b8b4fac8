# Nyarko and Schotter's three experiments (their Table 1), played by simulated learners. See docs/simulation.md.
seed: 1

# The paper gives the numbers of subjects but not of sessions. Two sessions each is an assumption.
experiments:
  1: {sessions: [14, 14], runs: {rounds: 60, matching: fixed}, elicitation: true}
  2: {sessions: [14, 14], runs: {rounds: 60, matching: random}, elicitation: true}
  3: {sessions: [14, 12], runs: {rounds: 60, matching: fixed}}

# Everyone's belief scatters widely around the opponent's last few moves.
beliefs: {memory: 0.5, precision: 2}

# Each of the five models is equally likely, and its players run from noisy to sharp. The ranges were set from
# the size of the game's payoffs. They are not estimates, and were not chosen to match the printed results.
population:
  - model: stated_belief  # in Experiment 3 they act on beliefs that nobody records
    parameters: {alpha: {normal: [0, 0.4]}, beta: {log_uniform: [0.5, 3]}}
  - model: fictitious_play  # its beliefs move little, so it needs a larger slope to show
    parameters: {alpha: {normal: [0, 0.4]}, beta: {log_uniform: [1, 5]}}
  - model: gamma_belief
    parameters: {alpha: {normal: [0, 0.4]}, beta: {log_uniform: [0.5, 3]}, gamma: {uniform: [0, 0.9]}}
  - model: ewa
    parameters:
      lambda: {log_uniform: [0.4, 2.5]}
      phi: {uniform: [0.4, 1]}
      rho: {uniform: [0.4, 1]}
      delta: {uniform: [0, 1]}
      n0: {uniform: [0.5, 1.5]}
      a0: {uniform: [0, 2]}
  - model: reinforcement
    parameters: {strength: {log_uniform: [1, 100]}}
