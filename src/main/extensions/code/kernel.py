# The Python kernel. terminal/frames.ts describes what it speaks.
import sys

# A project's own token.py or types.py must not stand in for what the kernel needs.
own_path = sys.path[:]
sys.path[:] = [entry for entry in own_path if entry]
import ast, base64, importlib.util, inspect, io, linecache, os, signal, traceback, types

sys.path[:] = own_path

MOST_FIGURES = 8
LONGEST_SIDE = 1600
MOST_BYTES = 3_000_000

# The terminal is the kernel's alone: code that reads standard input finds it empty.
requests = os.fdopen(os.dup(0), "rb")
replies = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
sys.stdin = open(0, closefd=False)
if os.name == "nt":
    import ctypes, msvcrt

    PROCESSED_LINES = 3
    ctypes.windll.kernel32.SetConsoleMode(msvcrt.get_osfhandle(requests.fileno()), PROCESSED_LINES)
else:
    import termios

    mode = termios.tcgetattr(requests)
    mode[3] = mode[3] & ~(termios.ECHO | termios.ICANON) | termios.NOFLSH
    mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
    termios.tcsetattr(requests, termios.TCSANOW, mode)

if sys.prefix != sys.base_prefix:
    os.environ["VIRTUAL_ENV"] = sys.prefix
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ.get("PATH", "")

kernel, kernel_pid = sys.modules["__main__"], os.getpid()
main = sys.modules["__main__"] = types.ModuleType("__main__")
figures = 0
loop = None


def send(word):
    replies.write(b"\x1b]7770;" + word + b"\x07")
    replies.flush()


def receive():
    lines = []
    for line in requests:
        lines.append(line.strip())
        if lines[-1].endswith(b"."):
            return base64.b64decode(b"".join(lines).rpartition(b"#")[2][:-1]).decode()
    sys.exit()


def show_figures(*args, **options):
    global figures
    pyplot = sys.modules.get("matplotlib.pyplot")
    for number in pyplot.get_fignums() if pyplot else []:
        figure, png = pyplot.figure(number), io.BytesIO()
        pyplot.close(figure)
        figures += 1
        if figures > MOST_FIGURES:
            print("[Figure %d is left out: a call shows %d]" % (figures, MOST_FIGURES))
            continue
        figure.savefig(png, format="png", dpi=min(100, LONGEST_SIDE / max(figure.get_size_inches())))
        if png.tell() > MOST_BYTES:
            print("[Figure %d is left out: it is too large]" % figures)
            continue
        print("[Figure %d]" % figures)
        send(b"png:" + base64.b64encode(png.getvalue()))


class PyplotFinder:
    """Makes pyplot.show() send the figures, without importing matplotlib before the code does."""

    def find_spec(self, name, path, target=None):
        if name != "matplotlib.pyplot":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec:
            load = spec.loader.exec_module

            def load_and_patch(module):
                load(module)
                module.show = show_figures

            spec.loader.exec_module = load_and_patch
        return spec


def execute(tree, name, kind):
    global loop
    code = compile(tree, name, kind, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    value = eval(code, main.__dict__)
    if not code.co_flags & inspect.CO_COROUTINE:
        return value
    import asyncio

    loop = loop or asyncio.new_event_loop()
    task = loop.create_task(value)
    try:
        return loop.run_until_complete(task)
    finally:
        task.cancel()


def run(source, name):
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    importlib.invalidate_caches()
    tree = compile(source, name, "exec", ast.PyCF_ONLY_AST | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    execute(tree, name, "exec")
    value = execute(ast.Expression(last.value), name, "eval") if last else None
    if value is not None:
        main._ = value
        print(repr(value))


def attempt(work, *args):
    try:
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            work(*args)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        return True
    except SystemExit:
        raise
    except BaseException as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
        return False


sys.meta_path.insert(0, PyplotFinder())
send(b"ready")
calls = 0
while True:
    calls += 1
    figures = 0
    ran = attempt(run, receive(), "<call %d>" % calls)
    if os.getpid() != kernel_pid:
        # A fork that ran to the end of the code must not take the next request.
        os._exit(0)
    drew = attempt(show_figures)
    send(b"ok" if ran and drew else b"failed")
