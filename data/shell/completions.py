"""The parts of the shells' completions that come from the program."""

import re
from shlex import quote


def names(option):
    return [f"-{option.short}"] * bool(option.short) + [f"--{option.long}"]


def kind_of(option):
    """What follows an option: nothing, algorithms, files, words, or text of any kind."""
    if not option.placeholder:
        return None
    if option.long == "algorithm":
        return "algorithms"
    return "files" if option.placeholder == "FILE" else "words" if option.words else "text"


def window_last(interface):
    """The window is what remains when no command matches, so its pattern is a star."""
    for command in sorted(interface.commands, key=lambda command: not command.name):
        yield command.name or "*", command


def algorithm_cases(interface):
    """For bash and zsh."""
    for name, collective in interface.collectives.items():
        yield f"{name}) echo {' '.join(collective.algorithms)} && return ;;"


def all_algorithms(interface):
    every = {name for entry in interface.collectives.values() for name in entry.algorithms}
    yield "echo " + " ".join(sorted(every))


def bash_commands(interface):
    yield f"commands={quote(' '.join(c.name for c in interface.commands if c.name))}"
    yield 'case ${words[1]} in'
    for pattern, command in window_last(interface):
        yield f"{pattern})"
        yield f"    options={quote(' '.join(n for o in command.options for n in names(o)))}"
        yield f"    operands={quote(' '.join(command.words))} files={'1' * command.takes_files}"
        yield "    case $prev in"
        for option in filter(kind_of, command.options):
            action = {"algorithms": '_mpiviz_offer "$(_mpiviz_algorithms "${words[@]}")"',
                      "files": "_filedir",
                      "words": f"_mpiviz_offer {quote(' '.join(option.words))}",
                      "text": ":"}[kind_of(option)]
            yield f"    {' | '.join(names(option))}) {action}; return ;;"
        yield from ["    esac", "    ;;"]
    yield "esac"


def zsh_option(option, name):
    about = re.sub(r"([][:\\])", r"\\\1", option.help)
    if not kind_of(option):
        return f"{name}[{about}]"
    action = {"algorithms": "{compadd -- $(_mpiviz_algorithms $words)}", "files": "_files",
              "words": f"({' '.join(option.words)})", "text": " "}[kind_of(option)]
    return f"{name}{'=' * name.startswith('--')}[{about}]:{option.placeholder}:{action}"


def zsh_commands(interface):
    purposes = [quote(f"{c.name}:{c.purpose}") for c in interface.commands if c.name]
    yield f"subcommands=({' '.join(purposes)})"
    yield "case $words[2] in"
    for pattern, command in window_last(interface):
        yield f"{pattern})"
        yield f"    operands=({' '.join(command.words)}) files={'1' * command.takes_files}"
        yield "    specs=("
        yield from (f"        {quote(zsh_option(o, n))}" for o in command.options for n in names(o))
        yield "    ) ;;"
    yield "esac"


def fish_algorithms(interface):
    for name, collective in interface.collectives.items():
        yield from [f"case {name}", f"    echo {' '.join(collective.algorithms)}", "    return"]


def fish_names(interface):
    yield "set -l commands " + " ".join(c.name for c in interface.commands if c.name)


def fish_commands(interface):
    for command in interface.commands:
        within = f"complete -c mpiviz -n '__mpiviz_in {command.name or 'window'}'"
        if command.name:
            yield f"complete -c mpiviz -n __fish_is_first_arg -a {command.name} " \
                  f"-d {quote(command.purpose)}"
        if command.words:
            words = " ".join(command.words)
            yield f"{within} -n 'not __fish_seen_subcommand_from {words}' -a '{words}'"
        if not command.takes_files:
            yield f"{within} -f"
        for option in command.options:
            value = {None: "", "algorithms": " -xa '(__mpiviz_algorithms | string split \" \")'",
                     "files": " -rF", "words": f" -xa {quote(' '.join(option.words))}",
                     "text": " -x"}[kind_of(option)]
            short = f" -s {option.short}" * bool(option.short)
            yield f"{within}{short} -l {option.long}{value} -d {quote(option.help)}"
