"""A real PostgreSQL and a real Redis of one's own, on loopback, and workers for them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from glob import glob
from secrets import token_hex


def _postgres_program(name):
    """Debian keeps them off the path."""
    return shutil.which(name, path=os.pathsep.join([*glob("/usr/lib/postgresql/*/bin"), *os.get_exec_path()]))  # noqa: PTH207


def has_postgres():
    return bool(_postgres_program("initdb"))


class _Server:
    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder = tempfile.mkdtemp()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        self._process = subprocess.Popen(
            self.command(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self.how()
        )
        while not self.answers():
            assert self._process.poll() is None, f"{self.command()[0]} did not start"
            time.sleep(0.05)

    def stop(self):
        self._process.send_signal(getattr(signal, self.STOP))
        self._process.wait()

    def how(self):
        return {"cwd": self.folder}


class Redis(_Server):
    """It keeps nothing when it stops."""

    STOP = "SIGKILL"

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(_Server):
    STOP = "SIGINT"

    def new_database(self):
        import psycopg

        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := f'test_{token_hex(4)}')}")
        return self._url(name)

    def how(self):
        # It refuses to run as root.
        return super().how() | ({"user": "nobody"} if os.geteuid() == 0 else {})

    def prepare(self):
        if "user" in self.how():
            shutil.chown(self.folder, "nobody")
        command = [
            _postgres_program("initdb"),
            "-D",
            "data",
            "-U",
            "test",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
            "--no-locale",
        ]
        subprocess.run(command, check=True, capture_output=True, **self.how())

    def command(self):
        return [
            _postgres_program("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
            # No fsync: on a busy disk it takes minutes, and no test cuts the power.
            "-F",
        ]

    def answers(self):
        return not subprocess.run([_postgres_program("pg_isready"), "-qd", self._url("postgres")]).returncode

    def _url(self, name):
        return f"postgresql://test@127.0.0.1:{self.port}/{name}"


@contextmanager
def workers(count, concurrency, **how):
    command = [sys.executable, "-m", "search_agent", "worker", "--concurrency", str(concurrency)]
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "a+") as log:  # noqa: PTH123
        processes = [subprocess.Popen(command, stderr=log, **how) for _ in range(count)]

        def told():
            log.seek(0)
            return log.read()

        try:
            while told().count("Ready") < count:
                assert all(process.poll() is None for process in processes), told()
                time.sleep(0.1)
            yield processes, told
        finally:
            for process in processes:
                process.kill()
                process.wait()
