"""A module with state, and with code that no case reaches."""

METRE = 100
calls = 0
print("importing", __name__)


def convert(x):
    global calls
    calls += 1
    return x * METRE


def inverse(x):
    return 1 / x


def save(path):
    with open(path, "w") as file:
        file.write(str(calls))


if __name__ == "__main__":
    save("calls.txt")
