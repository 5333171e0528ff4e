"""Runs this folder's tests on any Python. They find a demo model in `pacini_fw`."""


def run(*modules):
    count = 0
    for module in modules:
        for name in sorted(dir(module)):
            if name.startswith("test_"):
                getattr(module, name)()
                count += 1
    print(count, "passed")


class raises:  # noqa: N801
    def __init__(self, kind):
        self.kind = kind

    def __enter__(self):
        pass

    def __exit__(self, kind, *_):
        assert kind is not None, "nothing was raised"
        return issubclass(kind, self.kind)
