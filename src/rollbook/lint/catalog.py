"""What the lint knows of other people's libraries, by dotted name.

A name that ends in `()` stands for the result of calling it. Nothing here is imported, so the
findings do not depend on what is installed.
"""

from __future__ import annotations

import sys
from typing import NamedTuple

from rollbook.lint.rules import (
    CLOCK,
    IDENTITY,
    LIBRARY_GENERATOR,
    LISTING_ORDER,
    RANDOM_MODULE,
    SYSTEM_ENTROPY,
)


def _in(module: str, members: str) -> list[str]:
    return [f"{module}.{member}" for member in members.split()]


SET = "builtins.set()"
TABLE = "pandas.DataFrame()"
_DISTRIBUTION = "torch.distributions.Distribution()"
_GENERATOR = "rollbook.chance.Generator()"
_CHANCE = "rollbook.chance"

_RANDOM = """Random betavariate binomialvariate choice choices expovariate gammavariate gauss
    getrandbits getstate lognormvariate normalvariate paretovariate randbytes randint random
    randrange sample seed setstate shuffle triangular uniform vonmisesvariate weibullvariate"""
_SECRETS = "SystemRandom choice randbelow randbits token_bytes token_hex token_urlsafe"
_NUMPY = """beta binomial bytes chisquare choice dirichlet exponential f gamma geometric
    get_bit_generator get_state gumbel hypergeometric laplace logistic lognormal logseries
    multinomial multivariate_normal negative_binomial noncentral_chisquare noncentral_f normal
    pareto permutation poisson power rand randint randn random random_integers random_sample ranf
    rayleigh sample seed set_bit_generator set_state shuffle standard_cauchy standard_exponential
    standard_gamma standard_normal standard_t triangular uniform vonmises wald weibull zipf _rand"""
_TIME = """clock_gettime clock_gettime_ns monotonic monotonic_ns perf_counter perf_counter_ns
    process_time process_time_ns thread_time thread_time_ns time time_ns"""

_BANNED_BY_CODE = {
    RANDOM_MODULE: ["random", *_in("random", _RANDOM)],
    SYSTEM_ENTROPY: [
        "secrets",
        *_in("secrets", _SECRETS),
        *_in("os", "urandom getrandom"),
        *_in("random", "SystemRandom _urandom"),
        *_in("uuid", "uuid1 uuid4 uuid6 uuid7 uuid8"),
        "ssl.RAND_bytes",
    ],
    LIBRARY_GENERATOR: [
        "numpy.random",
        *_in("numpy.random", _NUMPY),
        *_in("numpy.matlib", "rand randn"),
        *_in("torch", "seed manual_seed initial_seed default_generator Generator().seed"),
        *_in("torch.nn", "Dropout Dropout1d Dropout2d Dropout3d functional.dropout"),
        "torch.nn.functional.gumbel_softmax",
        *_in(_DISTRIBUTION, "sample rsample"),
    ],
    CLOCK: [
        *_in("time", _TIME),
        *_in("datetime", "datetime.now datetime.utcnow datetime.today date.today"),
        *_in("pandas.Timestamp", "now today utcnow"),
        *_in("pygame.time", "get_ticks Clock().get_time Clock().get_rawtime Clock().get_fps"),
        *_in("arrow", "now utcnow"),
        *_in("pendulum", "now today"),
        "asyncio.get_running_loop().time",
        "os.times",
        "timeit.default_timer",
    ],
    IDENTITY: [
        *_in("builtins", "hash id"),
        *_in("os", "getpid getppid"),
        *_in("threading", "get_ident get_native_id"),
        "uuid.getnode",
    ],
    LISTING_ORDER: [*_in("os", "listdir scandir walk fwalk"), *_in("glob", "glob iglob")],
}
BANNED = {name: code for code, names in _BANNED_BY_CODE.items() for name in names}
BANNED_MODULES = ("random", "secrets", "numpy.random")


class Needs(NamedTuple):
    """A call that breaks rule `code` unless it is given one argument, by place or by name."""

    code: str
    position: int | None
    keywords: tuple[str, ...]


_NUMPY_SEED = Needs(LIBRARY_GENERATOR, 0, ("seed", "entropy", "key"))
_SCIPY_SEED = Needs(LIBRARY_GENERATOR, None, ("rng", "seed", "random_state"))
_TORCH_SEED = Needs(LIBRARY_GENERATOR, None, ("generator",))
_NEEDY = {
    _NUMPY_SEED: _in(
        "numpy.random", "default_rng RandomState SeedSequence MT19937 PCG64 PCG64DXSM Philox SFC64"
    ),
    _SCIPY_SEED: [
        *_in("scipy.stats", "bootstrap permutation_test goodness_of_fit"),
        *_in("scipy.stats.qmc", "Sobol Halton LatinHypercube PoissonDisk"),
        *_in("scipy.sparse", "rand random random_array"),
        *_in("scipy.optimize", "basinhopping differential_evolution dual_annealing"),
        *_in("scipy.cluster.vq", "kmeans kmeans2"),
        "scipy.spatial.transform.Rotation.random",
        f"{TABLE}.sample",
    ],
    _TORCH_SEED: [
        *_in("torch", "rand randn randint randperm rand_like randn_like randint_like"),
        *_in("torch", "bernoulli multinomial normal poisson"),
        *_in("torch.nn.init", "uniform_ normal_ trunc_normal_ orthogonal_"),
        *_in("torch.nn.init", "xavier_uniform_ xavier_normal_ kaiming_uniform_ kaiming_normal_"),
        *_in("torch.utils.data", "random_split RandomSampler WeightedRandomSampler"),
    ],
    Needs(CLOCK, 0, ()): _in("time", "localtime gmtime ctime asctime"),
    Needs(CLOCK, 1, ()): ["time.strftime"],
}
NEEDS = {name: needs for needs, names in _NEEDY.items() for name in names}

_IN_PLACE = "bernoulli_ cauchy_ exponential_ geometric_ log_normal_ normal_ random_ uniform_"
METHOD_NEEDS = {"rvs": _SCIPY_SEED, **dict.fromkeys(_IN_PLACE.split(), _TORCH_SEED)}
"""Methods whose name alone says whose they are."""

TIMED_TICKS = _in("pygame.time.Clock()", "tick tick_busy_loop")
READS_NOW = ("numpy.datetime64", "pandas.Timestamp", "pandas.to_datetime")
IMPORTERS = ("importlib.import_module", "builtins.__import__", "pkgutil.resolve_name")

SEED_SPENDERS = _in(_CHANCE, "rnd rnd_range rnd_percent rnd_pick rnd_shuffle step")
"""Each takes a seed first and returns `(next_seed, value)`."""
_GENERATOR_MAKERS = _in(
    _CHANCE, "Generator constant integer uniform weighted list_of shuffled map map2 map_n and_then"
)

_ALIASES = {
    **dict.fromkeys(_in("typing", "Set FrozenSet AbstractSet MutableSet"), "builtins.set"),
    **dict.fromkeys(_in("collections.abc", "Set MutableSet"), "builtins.set"),
    **dict.fromkeys(["posix", "nt"], "os"),
    **dict.fromkeys(["numpy.random.mtrand", "scipy.random"], "numpy.random"),
    **{f"pylab.{name}": f"numpy.random.{name}" for name in _NUMPY.split()},
    "_random": "random",
    "_datetime": "datetime",
    "builtins.frozenset": "builtins.set",
    "importlib.__import__": "builtins.__import__",
    "asyncio.get_event_loop": "asyncio.get_running_loop",
    "pygame.Clock": "pygame.time.Clock",
    "torch.random": "torch",
    "pandas.Series": "pandas.DataFrame",
    "pylab.np": "numpy",
}

_UNDERSTOOD = [
    *BANNED,
    *NEEDS,
    *_ALIASES,
    *TIMED_TICKS,
    *READS_NOW,
    *IMPORTERS,
    *_in("builtins", "getattr vars globals locals dict list tuple sorted reversed enumerate"),
    "builtins.staticmethod",
    *_in("numpy.random", "Generator BitGenerator"),
    *_in("operator", "attrgetter methodcaller"),
    *_in("copy", "copy deepcopy"),
    "secrets.compare_digest",
    "sys.modules",
    "collections.defaultdict",
    "dataclasses.field",
    "functools.partial",
    "types.SimpleNamespace",
    "typing.cast",
    SET,
    _GENERATOR,
]
# Only these names are followed, which keeps the number of facts about a program finite.
_KNOWN = {
    name[:end]
    for name in _UNDERSTOOD
    for end in range(1, len(name) + 1)
    if name[end : end + 1] in ("", ".", "(")
}
ROOTS = frozenset(name.partition(".")[0] for name in _KNOWN)

_BORROWED = {"os", "sys", "random", "secrets", "time", "builtins"}
_NAMESAKES = {"datetime.time", "sys.time"}
_GIVES_A_SET = {"union", "intersection", "difference", "symmetric_difference", "copy"}


def is_outside(module: str) -> bool:
    """Whether `module` is a library, and so not a file of the project that is being read."""
    root = module.partition(".")[0]
    return root in ROOTS or root in sys.stdlib_module_names


def module_named(name: str) -> str | None:
    root, *rest = name.split(".")
    found: str | None = _ALIASES.get(root, root)
    for part in rest:
        found = found and member(found, part)
    return found


def member(owner: str, name: str) -> str | None:
    """The dotted name of `owner.name`, if it is one worth following."""
    dotted = f"{owner}.{name}"
    if dotted in _KNOWN:
        return _ALIASES.get(dotted, dotted)
    if owner.startswith(_CHANCE):
        return f"{_CHANCE}.{name}"  # wherever in the package it lives, and methods too
    if owner.startswith("pandas"):
        return TABLE if owner == TABLE else "pandas.DataFrame"
    if owner.startswith("torch.distributions") and not owner.endswith("()"):
        return "torch.distributions.Distribution"
    if owner in (SET, "builtins.set") and name in _GIVES_A_SET:
        return "builtins.set"
    if owner == "random" and name == "_inst":
        return "random"
    # A standard module holds those that it imports, as in `uuid.os` or `tempfile._os`.
    borrowed = name.lstrip("_") in _BORROWED and dotted not in _NAMESAKES
    if borrowed and owner in sys.stdlib_module_names and owner != "builtins":
        return name.lstrip("_")
    return None


def result(function: str) -> str | None:
    """The dotted name of what calling `function` gives, if it is one worth following."""
    if function == TABLE:
        return TABLE  # a method of a table, which most often gives another
    if function in _GENERATOR_MAKERS:
        return _GENERATOR
    return f"{function}()" if f"{function}()" in _KNOWN else None
