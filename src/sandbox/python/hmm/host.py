"""Runs an outside host: writes its settings, relays a port to the proxy's socket, and waits for it to exit."""

import contextlib
import json
import os
import resource
import socket
import subprocess
import threading


def run(settings, *command):
    plan = json.loads(settings)
    # Codex sets up none of its helper commands in a home that lies inside TMPDIR.
    home, temporary = (os.path.join(os.environ["HOME"], name) for name in ("home", "scratch"))
    for folder in (home, temporary):
        os.mkdir(folder)
    for name, text in plan["files"].items():
        path = os.path.join(home, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
    if plan["socket"]:
        start(relay, socket.create_server(("127.0.0.1", plan["port"])), plan["socket"])
    # This holds for each process by itself, so it ends an endless solution and leaves the host to report that.
    _, hard = resource.getrlimit(resource.RLIMIT_CPU)
    resource.setrlimit(resource.RLIMIT_CPU, (min(int(plan["cpu_seconds"]), hard), hard))
    try:
        return subprocess.call(command, env={**os.environ, "HOME": home, "TMPDIR": temporary})
    except OSError as error:
        print(f"{command[0]}: {error.strerror}")
        return 127


def relay(listener, path):
    while True:
        start(connect, listener.accept()[0], path)


def connect(host, path):
    with host, socket.socket(socket.AF_UNIX) as proxy:
        host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        proxy.connect(path)
        answers = start(copy, proxy, host)
        copy(host, proxy)
        answers.join()


def copy(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def start(work, *args):
    thread = threading.Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread
