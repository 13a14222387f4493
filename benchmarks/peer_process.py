"""CTranslate2 in a process of its own.

In one process its thread pool and torch's outnumber the cores, OpenMP stops spinning, and both run at about half speed.
"""

import pickle
import subprocess
import sys
from typing import Any


class PeerProcess:
    def __init__(self, folder: str, precision: str, threads: int, device: str = "cpu", workers: int = 1) -> None:
        command = [sys.executable, __file__, folder, precision, str(threads), device, str(workers)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._receive()  # the model is loaded, so the folder may go

    def _receive(self) -> Any:
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def call(self, method: str, *arguments: object, **options: object) -> Any:
        """`translate_batch` gives each best hypothesis, and `score_batch` each text's log-probabilities."""
        assert self._process.stdin
        pickle.dump((method, arguments, options), self._process.stdin)
        self._process.stdin.flush()
        return self._receive()


def serve(folder: str, precision: str, threads: str, device: str, workers: str) -> None:
    sys.modules.update(dict.fromkeys(("torch", "transformers")))  # type: ignore[arg-type]  # only converters need them
    import ctranslate2

    engine = ctranslate2.Translator(
        folder, device, compute_type=precision, inter_threads=int(workers), intra_threads=int(threads)
    )
    reply: list[Any] = []
    while True:
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.flush()
        try:
            method, arguments, options = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        results = getattr(engine, method)(*arguments, **options)
        reply = [result.log_probs if method == "score_batch" else result.hypotheses[0] for result in results]


if __name__ == "__main__":
    serve(*sys.argv[1:])
