"""An in-process terminal that also plays the mod, sending what bridge.js would."""

import inprocess

DOCUMENT = "docs/clearthen-handoff.md"
STEER = "has reached this run's boundary"
FULL = 160_000


def said(result):
    return "\n".join(result["notices"])


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


class Modded(inprocess.Terminal):
    def __init__(self, world):
        super().__init__(world, world.project, headless=False, mods=True)
        world.terminals.append(self)
        self.start()

    def command(self, arguments, command="clearthen", **fields):
        host = {"window": 200_000, "compacts_at": 180_000}
        return self.bridge("command", command=command, arguments=arguments, **{**host, **fields})

    def tool(self, prompt, **fields):
        return self.command(prompt, by_agent=True, **fields)

    def step(self, tokens=FULL, **fields):
        return self.bridge("step", tokens=tokens, **fields)

    def land(self):
        """Clear and submit. Returns the answer to `wake`, with the first prompt's hook output as `opening`."""
        self.clear()
        woken = self.bridge("wake")
        return {**woken, "opening": self.prompt(woken["submit"]) if woken["submit"] else None}

    def clearthen(self, arguments, **fields):
        result = self.command(arguments, **fields)
        assert result["clear"], result
        return self.land()

    def end_turn(self, tokens=1000):
        """Returns the hop, if there is one. The Stop hook's output is left in `stopped`."""
        self.stopped = self.stop(tokens=tokens)
        return self.land() if not self.stopped.blocked and self.bridge("idle")["clear"] else None

    def reach_boundary(self):
        """Returns the steer, or ""."""
        self.step(1000)
        steer = "".join(self.step()["context"])
        self.step()  # of the model request that had gone out before it
        return steer

    def hop(self, text, document=DOCUMENT):
        """Work up to the boundary, rewrite the document and end the turn."""
        assert STEER in self.reach_boundary()
        write(self.project / document, text)
        return self.end_turn(FULL)

    @property
    def footer(self):
        return self.bridge("refresh")["footer"]
