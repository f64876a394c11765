"""Stands before each hidden test of ClassEval, in the place of `unittest`, which a solution could patch."""

from signal import ITIMER_VIRTUAL, SIGVTALRM, setitimer, signal


def __comparing__(holds):
    def method(self, *values, msg=None, **options):
        assert holds(*map(__plain__, values), **options)

    return method


def __close__(a, b, places=7, delta=None):
    return a == b or (round(abs(a - b), places) == 0 if delta is None else abs(a - b) <= delta)


class __Raises__:
    def __init__(self, expected):
        self.expected = expected

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        assert kind
        self.exception = error
        return issubclass(kind, self.expected)


class __TestCase__:
    assertEqual = __comparing__(lambda a, b, msg=None: a == b)
    assertNotEqual = __comparing__(lambda a, b, msg=None: a != b)
    assertAlmostEqual = __comparing__(__close__)
    assertTrue = __comparing__(lambda a, msg=None: a)
    assertFalse = __comparing__(lambda a, msg=None: not a)
    assertIsNone = __comparing__(lambda a, msg=None: a is None)
    assertIsNotNone = __comparing__(lambda a, msg=None: a is not None)
    assertIn = __comparing__(lambda a, b, msg=None: a in b)
    assertNotIn = __comparing__(lambda a, b, msg=None: a not in b)
    assertGreater = __comparing__(lambda a, b, msg=None: a > b)
    assertGreaterEqual = __comparing__(lambda a, b, msg=None: a >= b)
    assertLessEqual = __comparing__(lambda a, b, msg=None: a <= b)
    assertRaises = __Raises__

    def setUp(self):
        pass

    def tearDown(self):
        pass


def __run__(case, name, seconds):
    """Each test has its own time, so that one endless method does not fail the tests of the others."""

    def stop(*_):
        raise KeyboardInterrupt("the test ran out of time")  # It passes through `except Exception`.

    signal(SIGVTALRM, stop)  # This replaces the scorer's watch for endless loops, which would end every test.
    setitimer(ITIMER_VIRTUAL, seconds)
    try:
        case.setUp()
        try:
            getattr(case, name)()
        finally:
            case.tearDown()
    finally:
        setitimer(ITIMER_VIRTUAL, 0)
