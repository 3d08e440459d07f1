"""What Jarvis knows about programs, before the owner adds to it."""

import re

# Programs that only look. A rule that ends in $ takes no further argument. Each group is one file of knowledge.
ALLOWED = {
    "files": (
        *("cat", "df", "du", "echo", "file", "find", "grep", "head", "ls", "pwd", "realpath", "sort", "stat"),
        *("tail", "wc", "which"),
    ),
    "system": (
        *("cal", "date", "free", "hostname $", "id", "lsblk", "lscpu", "lspci", "lsusb", "nproc", "pgrep"),
        *("ps $", "ps -e $", "ps -ef $", "ps aux $", "ps aux --sort=-%cpu $", "ps aux --sort=-%mem $"),
        *("sensors $", "sleep", "uname", "uptime", "whoami"),
    ),
    "services": tuple(
        f"systemctl {scope}{verb}"
        for scope in ("", "--user ")
        for verb in ("is-active", "list-timers", "list-units", "status", "--failed $")
    ),
    "network": ("ip addr $", "ip link $", "ip route $", "nmcli device status $", "nmcli device wifi list $"),
    "sound": ("pactl info", "pactl list", "playerctl metadata $", "playerctl status $", "wpctl status $"),
    "desktop": ("hyprctl activewindow $", "hyprctl clients $", "hyprctl monitors $", "hyprctl workspaces $"),
}

# Those of them that print what is in a file.
FILE_READERS = {"cat", "date", "file", "grep", "head", "sort", "tail", "wc"}

# Those of them that print other processes' arguments, unless they are confined.
PROCESS_READERS = {"pgrep", "ps"}

# Those of them that get their answer from a service of this machine, or from the kernel's netlink.
SERVICE_CLIENTS = {"hyprctl", "id", "ip", "lsusb", "nmcli", "pactl", "playerctl", "systemctl", "whoami", "wpctl"}

# Programs that run the rest of their arguments as another command.
WRAPPERS = {"env", "ionice", "nice", "nohup", "setsid", "stdbuf", "time", "timeout", "watch", "xargs"}

# No spoken yes can cover what these do: they run any code, raise privileges, hand out secrets or wipe disks.
DENIED = re.compile(
    r"(?:a|ba|c|da|fi|k|mk|rba|tc|z)?sh|nu|pwsh|busybox|toybox|ld-.*"
    r"|(?:python|pypy|perl|ruby|php|lua|luajit|tclsh)[\d.]*|node|nodejs|deno|bun|npx|uvx|osascript|[gmn]?awk|sed|expect"
    r"|ed|ex|n?vim?|emacs|gdb|strace|ltrace|script|screen|tmux|parallel|flock|taskset|chrt|at|batch|crontab"
    r"|sudo|doas|su|pkexec|run0|runuser|chroot|nsenter|unshare|systemd-run|ssh|nc|ncat|netcat|socat"
    r"|foot|kitty|alacritty|xterm|konsole|gnome-terminal|x-terminal-emulator|xdg-terminal-exec|uwsm|xdotool|ydotool|wtype"
    r"|pass|gopass|secret-tool|dd|mkfs.*|wipefs|shred|s?fdisk|parted|jarvis"
)


def _options(letters: str, *names: str) -> str:
    """Matches these options however getopt accepts them: bundled (-ro), or cut short (--out=x)."""
    short = [rf"-[^-]*[{letters}].*"] if letters else []
    cuts = (name[:length] for name in names for length in range(1, len(name) + 1))
    return "|".join([*short, rf"--(?:{'|'.join(cuts)})(?:=.*)?"])


_LIKE_I3 = r"(?:.*\W)?(?:exec|exec_always|include|\w+_command)\b.*"

# Arguments by which a program runs another, writes a file, or reads files that its arguments do not name.
ESCAPES = {
    program: re.compile(pattern, re.DOTALL)
    for program, pattern in {
        "date": rf"-[Ru]*s.*|\d{{8}}.*|{_options('', 'set')}",
        "du": _options("", "files0-from"),
        "fd": _options("xX", "exec-batch"),
        "file": _options("Cfm", "compile", "files-from", "magic-file"),
        "find": r"-(?:exec|execdir|ok|okdir|delete|fls|fprint.*|files0-from)",
        "git": r"-[cOx].*|config|difftool|mergetool|filter-branch|foreach|bisect|credential.*|ext::.*|"
        + _options("", "config-env", "exec-path", "upload-pack", "receive-pack", "output", "open-files-in-pager"),
        # With a Lua configuration, what is dispatched is Lua, and any call or string in it could run a program.
        "hyprctl": r"(?:.*\W)?(?:exec\w*|exec-\w+|keyword|plugin|eval|repl|sendshortcut|sendkeystate)\b.*"
        r"|.*[(\"'\[{].*",
        "i3-msg": _LIKE_I3,
        "lspci": _options("AFHiOpQq", "file"),
        "man": _options("CHP", "config-file", "html", "pager"),
        "niri": r"spawn.*",
        "pactl": r"load-module|" + _options("s", "server"),
        "ps": r"[auxwf]*e[auxwf]*|-[a-z]*x[a-z]*e[a-z]*|-[a-z]*e[a-z]*x[a-z]*|.*environ.*",
        "rg": r"--(?:pre|hostname-bin)(?:=.*)?",
        "rsync": _options("e", "rsh", "rsync-path", "files-from"),
        "sort": _options("o", "output", "compress-program", "files0-from"),
        "swaymsg": _LIKE_I3,
        "systemctl": r"edit|link|\w+-environment|" + _options("HM", "host", "machine"),
        "tar": _options("FIT", "checkpoint-action", "to-command", "use-compress-program", "files-from", "rsh-command"),
        "wc": _options("", "files0-from"),
        "zip": _options("T", "unzip-command"),
    }.items()
}

# Programs that read everything under a folder. With a pattern: they start in the current folder when none is named.
FOLDER_READERS = {
    "7z",
    "ack",
    "ag",
    "cp",
    "diff",
    "egrep",
    "fgrep",
    "grep",
    "rg",
    "rgrep",
    "rsync",
    "scp",
    "tar",
    "zip",
}
SEARCHES_HERE = {
    **dict.fromkeys(("ack", "ag", "rg", "rgrep"), re.compile(".*", re.DOTALL)),
    **dict.fromkeys(
        ("egrep", "fgrep", "grep"),
        re.compile(_options("rRd", "recursive", "dereference-recursive", "directories"), re.DOTALL),
    ),
}
