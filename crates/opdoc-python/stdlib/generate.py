"""Print the table of standard-library classes: `python3.11 generate.py > table.txt`.

The first line names the top-level modules. Each other line is either `alias = class` or
`class bases... : members...`, where `!` after the colon or a member marks a docstring and a
member starts with its kind: m(ethod), p(roperty), a(ttribute descriptor), c(lass) or d(ata).
"""

from __future__ import annotations

import functools
import importlib
import inspect
import sys

# Every public class of these modules, or only those named.
BASES = """
builtins abc collections collections.abc contextlib enum io numbers typing queue
argparse ast:AST,NodeVisitor,NodeTransformer array:array
asyncio:Future,Task,Queue,Event,Lock,Protocol,BaseProtocol,DatagramProtocol,Transport,BaseTransport
asyncio:AbstractEventLoop,CancelledError,TimeoutError cmd codecs:Codec,IncrementalDecoder,IncrementalEncoder
concurrent.futures:Executor,Future,ThreadPoolExecutor,ProcessPoolExecutor,TimeoutError,CancelledError
configparser:ConfigParser,RawConfigParser,Error csv:Dialect,DictReader,DictWriter datetime decimal:Decimal
email.message:Message,EmailMessage fractions:Fraction functools:partial,cached_property html.parser:HTMLParser
http.client:HTTPConnection,HTTPSConnection,HTTPResponse,HTTPException,IncompleteRead
http.cookiejar:CookieJar,Cookie,CookiePolicy,DefaultCookiePolicy http.cookies:SimpleCookie,Morsel
http.server:HTTPServer,BaseHTTPRequestHandler importlib.abc:Loader,MetaPathFinder
json:JSONEncoder,JSONDecoder,JSONDecodeError
logging:Logger,LoggerAdapter,Handler,StreamHandler,FileHandler,Formatter,Filter,LogRecord
multiprocessing:Process optparse:Option,OptionParser os:PathLike pathlib pickle:Pickler,Unpickler,PickleError
random:Random socket:socket,timeout,error socketserver:TCPServer,ThreadingMixIn,BaseRequestHandler
ssl:SSLError,SSLContext string:Formatter,Template subprocess:Popen,CalledProcessError textwrap:TextWrapper
threading:Thread,Event,local types:ModuleType,SimpleNamespace unittest:TestCase,TestResult,SkipTest
urllib.error uuid:UUID weakref:ref,WeakKeyDictionary,WeakValueDictionary,WeakSet
"""
BOOKKEEPING = {"__doc__", "__module__", "__dict__", "__class__", "__slots__", "__annotations__"}


def full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def describe(cls: type, name: str) -> str | None:
    if name in BOOKKEEPING or name.startswith("_") and not name.endswith("__") or not hasattr(cls, name):
        return None
    value = getattr(cls, name)
    if isinstance(value, (property, functools.cached_property)):
        kind = "p"
    elif isinstance(value, type):
        kind = "c"
    elif inspect.isdatadescriptor(value):
        kind = "a"
    else:
        kind = "m" if inspect.isroutine(value) else "d"
    has_doc = bool(value.__doc__) and value.__doc__ != type(value).__doc__
    return kind + name + "!" * has_doc


def main() -> None:
    lines: dict[str, str] = {}
    for entry in BASES.split():
        module_name, _, listed = entry.partition(":")
        module = importlib.import_module(module_name)
        for name in listed.split(",") if listed else getattr(module, "__all__", dir(module)):
            value = getattr(module, name)
            found = getattr(value, "__origin__", value)
            if name.startswith("_") or not isinstance(found, type):
                continue
            lines[f"{module_name}.{name}"] = f"= {full_name(found)}"
            for cls in found.__mro__:
                members = filter(None, (describe(cls, member) for member in sorted(vars(cls))))
                words = [*map(full_name, cls.__bases__), ":!" if cls.__doc__ else ":", *members]
                lines[full_name(cls)] = " ".join(words)
    print(*sorted(sys.stdlib_module_names))
    for name, line in sorted(lines.items()):
        print(name, line)


if __name__ == "__main__":
    main()
