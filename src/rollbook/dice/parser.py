"""From tokens to the syntax tree.

comparison = sum [ ("=" | "<" | "<=" | ">" | ">=") sum ]
sum        = product { ("+" | "-") product }
product    = signed { ("*" | "/") signed | "x" number }
signed     = { "+" | "-" } term [ label ]
term       = [ whole | bracket ] "d" ( whole | bracket | "%" | "f" ) suffixes
           | "{" comparison "," comparison { "," comparison } "}" suffixes
           | number | bracket | function "(" comparison { "," comparison } ")"
"""

from __future__ import annotations

from collections.abc import Callable

from rollbook.dice import hints
from rollbook.dice.ambiguity import refuse_loose_counts
from rollbook.dice.errors import Kind, NotationError
from rollbook.dice.limits import MAX_DEPTH, MAX_MODIFIERS, MAX_VALUE
from rollbook.dice.tokens import Token, tokenize
from rollbook.dice.tree import (
    COMPARISONS,
    FUNCTIONS,
    Bracket,
    Call,
    Chain,
    Check,
    Clamp,
    Condition,
    Dice,
    Explode,
    Group,
    Keep,
    Labelled,
    Modifier,
    Node,
    Number,
    Place,
    Reroll,
    Signed,
    Step,
    Tally,
    divide,
)

_KEEPS = {"k": "kh", "kh": "kh", "kl": "kl", "d": "dl", "dh": "dh", "dl": "dl"}
_REROLLS = ("ro", "rr")
_EXPLOSIONS = ("!", "!!", "!p", "!o")
_CLAMPS = ("min", "max")
_SIGNS = ("+", "-")
_CLOSERS = {"(": ")", "{": "}"}


def read(text: str) -> tuple[Node, str | None]:
    """The tree and the comment."""
    tokens, comment = tokenize(text)
    return _Parser(text, tokens).whole(), comment


class _Parser:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.tokens = tokens
        self.at = 0
        self.depth = 0
        self.dice_terms = 0
        self.label: str | None = None  # passed, and not yet given to its term

    def whole(self) -> Node:
        if not self.peek().text:
            raise self.error("syntax", "there is nothing to roll; try 1d20+5", self.peek())
        node = self.comparison()
        if self.peek().text:
            raise hints.after_term(self.text, self.tokens, self.at)
        return node

    def comparison(self) -> Node:
        start = self.peek().start
        node = self.sum()
        if self.peek().text in COMPARISONS:
            node = Check(node, self.symbol().text, self.sum())
        refuse_loose_counts(node, self.text, Place(start, self.passed))
        if self.peek().text in COMPARISONS:
            raise self.second_comparison(start)
        return node

    def sum(self) -> Node:
        return self.chain(_SIGNS, self.product)

    def product(self) -> Node:
        return self.chain(("*", "/", "x"), self.signed)

    def chain(self, symbols: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        first = operand()
        steps = []
        while self.peek().text in symbols:
            if self.peek().text == "x" and (not self.peek(1).is_number or self.dice_follow(2)):
                raise hints.letter_x(self.text, self.tokens, self.at)
            token = self.symbol()
            steps.append(Step(token.text.replace("x", "*"), operand(), token.start))
        return Chain(first, tuple(steps)) if steps else first

    def signed(self) -> Node:
        signs = ""
        while self.peek().text in _SIGNS:
            signs += self.symbol().text
        node = self.term()
        if label := self.claim_label():
            node = Labelled(node, label)
        return Signed(signs, node) if signs else node

    def term(self) -> Node:
        token = self.peek()
        if token.text == "{":
            return self.group()
        if token.text in FUNCTIONS and self.peek(1).text == "(":
            return self.call()
        if token.text == "d":
            return self.dice(Number(1, "1"), token)
        if not token.is_number and token.text != "(":
            raise hints.instead_of_term(self.text, self.tokens, self.at)
        if token.is_number and self.peek(1).text == "d":
            return self.dice(self.whole_number("the number of dice"), token)
        node = self.number() if token.is_number else self.bracket()
        return self.dice(node, token) if self.peek().text == "d" else node

    def number(self) -> Number:
        token = self.take()
        whole, point, decimals = token.text.partition(".")
        value = divide(int(whole + decimals), 10 ** len(decimals))
        if value > MAX_VALUE:
            raise self.error("limit", f"this number is over the limit of {MAX_VALUE:,}", token)
        return Number(value, f"{int(whole or 0)}{point}{decimals}")

    def whole_number(self, what: str) -> Number:
        if not self.peek().is_whole:
            raise self.error("syntax", f"{what} must be a whole number", self.peek())
        return self.number()

    def integer(self, what: str) -> int:
        negative = self.peek().text in _SIGNS and self.take().text == "-"
        value = int(self.whole_number(what).value)
        return -value if negative else value

    def bracket(self) -> Bracket:
        return Bracket(self.enclosed(several=False)[0])

    def call(self) -> Call:
        name = self.symbol()
        arguments = self.enclosed(several=True)
        if name.text in _CLAMPS and len(arguments) == 1:
            raise hints.lone_argument(self.text, name, arguments[0], self.passed)
        if name.text not in _CLAMPS and len(arguments) > 1:
            raise self.error("syntax", f"{name.text} takes one value", name)
        return Call(name.text, arguments)

    def enclosed(self, *, several: bool) -> tuple[Node, ...]:
        outer_label = self.claim_label()
        opener = self.symbol()
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error("limit", f"brackets are nested over {MAX_DEPTH} deep", opener)
        nodes = [self.comparison()]
        while several and self.peek().text == ",":
            self.symbol()
            nodes.append(self.comparison())
        closer = _CLOSERS[opener.text]
        if not self.peek().text:
            closed = self.text[: self.peek().start] + closer + self.text[self.peek().start :]
            message = f"this {opener.text} is not closed with {closer}"
            raise self.error("syntax", message, opener, closed)
        if self.peek().text != closer:
            raise hints.after_term(self.text, self.tokens, self.at)
        self.depth -= 1
        self.label = outer_label
        self.take()
        return tuple(nodes)

    def dice(self, amount: Node, first: Token) -> Dice:
        self.take()
        token = self.peek()
        sides: Node
        if token.text == "(":
            sides = self.bracket()
        elif token.is_number:
            sides = self.whole_number("the number of sides")
        elif token.text in ("%", "f"):
            sides = Number(100, "%") if self.take().text == "%" else Number(3, "F")
        else:
            raise hints.instead_of_sides(self.text, self.tokens, self.at)
        modifiers, tally = self.suffixes(first, amount)
        term, self.dice_terms = self.dice_terms, self.dice_terms + 1
        fate, place = token.text == "f", Place(first.start, self.passed)
        return Dice(amount, sides, fate, modifiers, tally, self.claim_label(), term, place)

    def group(self) -> Group:
        opener = self.peek()
        members = self.enclosed(several=True)
        if len(members) == 1:
            raise hints.group_of_one(self.text, opener, members[0], self.tokens[self.at - 1 :])
        modifiers, tally = self.suffixes(opener, None)
        keeps = tuple(modifier for modifier in modifiers if isinstance(modifier, Keep))
        return Group(members, keeps, tally, self.claim_label(), Place(opener.start, self.passed))

    def suffixes(
        self, first: Token, amount: Node | None
    ) -> tuple[tuple[Modifier, ...], Tally | None]:
        """The modifiers and the count of `amount` dice, or of a group if that is None."""
        modifiers: list[Modifier] = []
        success = failure = None
        while True:
            token = self.peek()
            if self.condition_follows():
                if success:
                    raise self.second_comparison(first.start)
                success = self.condition()
            elif token.text == "f" and not failure:
                self.take()
                failure = self.condition()
            elif modifier := self.modifier(amount):
                self.check_modifier(modifier, modifiers, token, on_group=amount is None)
                modifiers.append(modifier)
            else:
                break
        if failure and not success:
            message = "f subtracts from a count of successes, and there is none; write 6d10>=6f1"
            raise NotationError("syntax", message, self.text, failure.place.start - 1)
        return tuple(modifiers), Tally(success, failure) if success else None

    def modifier(self, amount: Node | None) -> Modifier | None:
        token = self.peek()
        name = token.text
        if name == "d" and self.is_more_dice(amount):
            return None
        if name in _KEEPS:
            self.take()
            given = self.number_follows()
            return Keep(_KEEPS[name], self.integer(f"the number after {name}") if given else 1)
        if name in _CLAMPS and self.peek(1).text != "(":
            self.take()
            return Clamp(name, self.integer(f"the bound after {name}"))
        if name in _REROLLS or name in _EXPLOSIONS:
            self.take()
            given = self.number_follows() or self.condition_follows() or self.drop_follows(amount)
            condition = self.condition() if given else None
            return Reroll(name, condition) if name in _REROLLS else Explode(name, condition)
        return None

    def check_modifier(
        self, modifier: Modifier, earlier: list[Modifier], token: Token, *, on_group: bool
    ) -> None:
        if len(earlier) == MAX_MODIFIERS:
            raise self.error("limit", f"a term takes at most {MAX_MODIFIERS} modifiers", token)
        if on_group and not isinstance(modifier, Keep):
            message = f"a group can keep, drop and count; put {token.text} on the dice inside it"
            raise self.error("syntax", message, token)
        if isinstance(modifier, Explode) and earlier[-1:] in ([("!", None)], [("!!", None)]):
            message = "these marks could be one explosion or two; ! adds dice and !! compounds"
            shorter = self.text[: token.start].rstrip() + self.text[token.end :]
            raise self.error("ambiguous", message, token, shorter)

    def condition(self) -> Condition:
        start = self.peek().start
        comparison = self.take().text if self.peek().text in COMPARISONS else "="
        if self.peek().text in _SIGNS and self.peek().start == start:
            raise self.error("syntax", "a sign needs a comparison before it, as f=-1", self.peek())
        return Condition(comparison, self.integer("a condition"), Place(start, self.passed))

    def is_more_dice(self, amount: Node | None) -> bool:
        """A bare d with a plus missing: that of `1d20 d6`, or of `1d20d6`, which would drop all."""
        after = self.peek(1)
        if self.peek().spaced or after.text in ("%", "("):
            return True
        return (
            after.is_whole
            and isinstance(amount, Number)
            and int(after.text) >= max(2, amount.value)
        )

    def number_follows(self) -> bool:
        """The 1 of `2d20kh 1d6` starts another term, with a plus missing."""
        return self.peek().is_number and not (self.peek().spaced and self.dice_follow(1))

    def condition_follows(self) -> bool:
        if self.peek().text not in COMPARISONS:
            return False
        ahead = 2 if self.peek(1).text in _SIGNS else 1
        return self.peek(ahead).is_whole and not self.dice_follow(ahead + 1)

    def drop_follows(self, amount: Node | None) -> bool:
        """Tells `4d6ro<2d1`, a condition and a drop, from `1d6!>1d6`, a check against dice."""
        ahead = 2 if self.peek(1).is_whole else 1
        letter, after = self.peek(ahead), self.peek(ahead + 1)
        if self.peek().text not in COMPARISONS or letter.text != "d" or not after.is_whole:
            return False
        if isinstance(amount, Number) and int(after.text) >= amount.value:
            return False
        if ahead == 2 and after.text == "1" and not letter.spaced:
            return True
        message = (
            "this d could drop dice or roll them; write dl to drop, or put brackets round the dice"
        )
        dropping = self.text[: letter.end] + "l" + self.text[letter.end :]
        raise self.error("ambiguous", message, letter, dropping)

    def dice_follow(self, ahead: int) -> bool:
        sides = self.peek(ahead + 1)
        return self.peek(ahead).text == "d" and (sides.is_number or sides.text in ("%", "f", "("))

    def second_comparison(self, start: int) -> NotationError:
        text, end = self.text, self.passed
        message = "two comparisons in a row are unclear; put brackets round the first"
        bracketed = f"{text[:start]}({text[start:end]}){text[end:]}"
        return self.error("ambiguous", message, self.peek(), bracketed)

    @property
    def passed(self) -> int:
        """Where the last token taken ends."""
        return self.tokens[self.at - 1].end

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        """A part of a term. The term's label may follow any of them."""
        token = self.peek()
        self.at += 1
        if token.label and self.label:
            raise NotationError("syntax", "a term takes one label", self.text, token.end)
        self.label = self.label or token.label
        return token

    def symbol(self) -> Token:
        token = self.take()
        if token.label:
            raise NotationError("syntax", "a [label] goes after a term", self.text, token.end)
        return token

    def claim_label(self) -> str | None:
        label, self.label = self.label, None
        return label

    def error(
        self, kind: Kind, message: str, token: Token, suggestion: str | None = None
    ) -> NotationError:
        return NotationError(kind, message, self.text, token.start, suggestion)
