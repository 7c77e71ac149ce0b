"""RLCard's UNO, unmodified. Run: rollbook calibrate examples/rlcard_uno/study.toml

Both agents draw from NumPy's global generator, which the study's sandbox seeds for each game.
"""

import rlcard
from rlcard.agents import RandomAgent
from rlcard.models.uno_rule_models import UNORuleAgentV1

from rollbook.calibrate import Outcome

AGENTS = {
    "random": lambda env: RandomAgent(env.num_actions),
    "rules": lambda env: UNORuleAgentV1(),
}


def play(seating, seed):
    env = rlcard.make("uno", config={"seed": seed})
    env.set_agents([AGENTS[seat.bot](env) for seat in seating])
    _, payoffs = env.run()
    return Outcome(payoffs, actions=len(env.action_recorder), trace=env.action_recorder)
