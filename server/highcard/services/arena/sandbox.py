"""Confining an entrant: Landlock for files, signals and tracing, and seccomp for all else."""

import ctypes
import errno
import os
import re
import resource
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

import landlockpy
from landlockpy import AccessFS, Scope

from highcard.services.arena.entrants import Program

# The first that keeps signals in, which came with Linux 6.12.
_LANDLOCK_ABI: Final = 6
_READ: Final = AccessFS.READ_FILE | AccessFS.EXECUTE
_WRITE: Final = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_OWN: Final = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK)
_LARGEST_FILE: Final = 2**30

# What interpreters read. Of /proc, nothing that tells of another process.
_SYSTEM: Final = """
    usr bin sbin lib* nix/store etc/ld.so.cache etc/localtime etc/ssl/openssl.cnf etc/java*
    dev/zero dev/random dev/urandom proc/cpuinfo proc/meminfo proc/stat sys/devices/system/cpu
"""
_BESIDE_BIN: Final = ("lib", "lib64", "libexec", "conf", "pyvenv.cfg")
# The rest of the environment may hold passwords.
VARIABLES: Final = re.compile(
    r"PATH|HOME|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|PYTHON\w+|NODE_PATH|JAVA_HOME|CLASSPATH|\w+_THREADS"
)

# Landlock lets these through: changing a file's attributes, and ways to reach other processes.
_REFUSED: Final = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
    shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl mq_open mq_unlink
    add_key request_key keyctl setpriority ioprio_set perf_event_open bpf syslog unshare setns
    io_uring_setup inotify_add_watch fanotify_init
"""
# fchmodat2, setxattrat, removexattrat and file_setattr, which libseccomp may not know by name.
_REFUSED_BY_NUMBER: Final = (452, 463, 466, 469)
_ONLY_ON_ITSELF: Final = (
    "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
)
_CAPABILITY_VERSION: Final = 0x20080522
_CAP_DAC_OVERRIDE: Final = 1 << 1


def obstacle() -> str | None:
    """Say why this system cannot confine an entrant, if it cannot."""
    if sys.platform != "linux" or not landlockpy.supported():
        return "it has no Landlock, which is part of Linux"
    if landlockpy.abi_version() < _LANDLOCK_ABI:
        return "its Linux is older than 6.12"
    try:
        import pyseccomp  # noqa: F401 - importing it loads the library
    except (RuntimeError, OSError):
        return "libseccomp is not installed"
    return None


class Sandbox:
    """Making one restricts this process's system calls, and so those of all that it forks."""

    def __init__(self, scratch: Path, *private: Path) -> None:
        """Each process gets a folder in `scratch`. None reads what is `private`, wherever it is."""
        self._scratch = scratch
        # In a container, an entrant's own folder may well be the root.
        self._private = {
            path.resolve() for path in (scratch, *private, Path("/proc"), Path("/dev"))
        }
        system = [path for pattern in _SYSTEM.split() for path in Path("/").glob(pattern)]
        python = map(Path, (sys.prefix, sys.base_prefix, *sys.path))
        self._shared = self._rules(*system, *python)
        self._own: dict[str, list[tuple[str, AccessFS]]] = {}
        _drop_capabilities()
        _filter_system_calls()

    def prepare(self, program: Program) -> None:
        """Work out a program's rules once, rather than in each of its processes."""
        if repr(program) not in self._own:
            roots = Path(program.folder), *_installation(program)
            self._own[repr(program)] = self._rules(*roots)

    def enter(self, program: Program) -> None:
        """Confine this process for good."""
        own = self._scratch / str(os.getpid())
        own.mkdir()
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(own)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))
        with landlockpy.Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
            for path, access in (*self._shared, *self._own[repr(program)]):
                # A file may have gone since.
                with suppress(OSError):
                    rules.allow_path(path, access)
            rules.allow_path("/proc/self", _READ | AccessFS.READ_DIR)
            rules.allow_path(os.devnull, _READ | _WRITE)
            rules.allow_path(own, _OWN)
            rules.restrict()

    def clear(self, pid: int) -> None:
        with suppress(RecursionError):
            shutil.rmtree(self._scratch / str(pid), ignore_errors=True)

    def _rules(self, *roots: Path) -> list[tuple[str, AccessFS]]:
        found = {root.resolve() for root in roots if os.path.exists(root)}  # noqa: PTH110
        return [rule for root in found for rule in self._readable(root)]

    def _readable(self, path: Path) -> Iterator[tuple[str, AccessFS]]:
        """Landlock can only allow, so a folder with something private in it is allowed in parts."""
        if not path.is_dir():
            if not any(one.exists() and path.samefile(one) for one in self._private):
                yield str(path), _READ
        elif not any(path in one.parents for one in self._private):
            yield str(path), _READ | AccessFS.READ_DIR
        else:
            yield str(path), AccessFS.READ_DIR
            with suppress(OSError):
                for part in path.iterdir():
                    # A rule for a link would allow whatever it points to.
                    if part not in self._private and not part.is_symlink():
                        with suppress(OSError):
                            yield from self._readable(part)


def _installation(program: Program) -> Iterator[Path]:
    """Yield where a command's program is installed, such as a Node in the user's home."""
    if program.command and (found := shutil.which(program.command[0])):
        for file in (Path(found).absolute(), Path(found).resolve()):
            yield file
            if file.parent.name == "bin":
                yield from (file.parent.with_name(name) for name in _BESIDE_BIN)
            elif file.parent.name == "shims":
                yield file.parent.parent


def _drop_capabilities() -> None:
    """Root keeps only its right to open other users' files, which Landlock still bounds."""
    libc = ctypes.CDLL(None, use_errno=True)
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, sets)
    kept = sets[0] & _CAP_DAC_OVERRIDE
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "cannot drop the capabilities")


def _filter_system_calls() -> None:
    # Importing it fails where there is no libseccomp.
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    no_network, refused = seccomp.ERRNO(errno.EACCES), seccomp.ERRNO(errno.EPERM)
    calls.add_rule(no_network, "socket")
    # A pair of stream sockets is only a pipe, but a datagram socket can send to any address.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        calls.add_rule(no_network, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    for call in (*_REFUSED.split(), *_REFUSED_BY_NUMBER):
        calls.add_rule(refused, call)
    for name in _ONLY_ON_ITSELF.split():
        calls.add_rule(refused, name, seccomp.Arg(0, seccomp.NE, 0))
    calls.load()
