"""His own settings."""

from jarvis.skills.himself import tools
from jarvis.understanding.actions import Known, Plan, action, call


@action(ends_the_talk=True)
def stop_listening(_: Known) -> Plan:
    return call(tools.stop_listening)
