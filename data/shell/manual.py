"""The parts of the man page that come from the program."""

import os
import time


def escape(text):
    text = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
    return "\\&" + "".join(c if ord(c) < 128 else f"\\[u{ord(c):04X}]" for c in text)


def scenario_of(interface):
    """The options that all commands with a scenario share. They are listed once."""
    lists = [command.options for command in interface.commands
             if any(option.long == "algorithm" for option in command.options)]
    return [option for option in lists[0]
            if option.long != "help" and all(option in others for others in lists)]


def option_list(options):
    for option in options:
        short = f"\\fB\\-{option.short}\\fR, " if option.short else ""
        value = f" \\fI{option.placeholder}\\fR" if option.placeholder else ""
        long = escape("--" + option.long)
        yield from [".TP", f"{short}\\fB{long}\\fR{value}", escape(option.help)]


def example_list(lines):
    return [".EX", *map(escape, lines), ".EE"]


def title(interface):
    date = time.gmtime(int(os.environ.get("SOURCE_DATE_EPOCH", time.time())))
    yield f'.TH MPIVIZ 1 {time.strftime("%Y-%m-%d", date)} "MPIViz {interface.version}"'


def synopsis(interface):
    for command in interface.commands:
        yield f".B mpiviz {command.name}".rstrip()
        yield escape(f"[OPTION...] {command.operands}".rstrip())
        yield ".br"


def commands(interface):
    shared = scenario_of(interface)
    for command in interface.commands:
        yield ".SS " + escape(" ".join(f"mpiviz {command.name} {command.operands}".split()))
        yield escape(command.purpose[0].upper() + command.purpose[1:] + ".")
        if shared[0] in command.options:
            yield "It also takes the options of a scenario."
        yield from option_list(option for option in command.options
                               if option not in shared and option.long != "help")
        yield from [".PP", *example_list(command.examples)]


def scenario(interface):
    return option_list(scenario_of(interface))


def collectives(interface):
    for name, collective in interface.collectives.items():
        yield from [".TP", ".B " + escape(name), escape(collective.purpose), ".br"]
        yield escape(", ".join(collective.algorithms))


def examples(interface):
    return example_list(interface.examples)
