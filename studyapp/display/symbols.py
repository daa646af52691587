"""What LaTeX's commands stand for in Unicode."""

import unicodedata
from functools import cache


def _table(entries: str) -> dict[str, str]:
    words = entries.split()
    return dict(zip(words[::2], words[1::2], strict=True))


LETTERS = _table(r"""
    alpha α  beta β  gamma γ  delta δ  epsilon ϵ  varepsilon ε  zeta ζ  eta η  theta θ  vartheta ϑ
    iota ι  kappa κ  lambda λ  mu μ  nu ν  xi ξ  pi π  varpi ϖ  rho ρ  varrho ϱ  sigma σ  varsigma ς
    tau τ  upsilon υ  phi ϕ  varphi φ  chi χ  psi ψ  omega ω  Gamma Γ  Delta Δ  Theta Θ  Lambda Λ
    Xi Ξ  Pi Π  Sigma Σ  Upsilon Υ  Phi Φ  Psi Ψ  Omega Ω  infty ∞  partial ∂  nabla ∇  ell ℓ
    hbar ℏ  emptyset ∅  varnothing ∅  forall ∀  exists ∃  nexists ∄  neg ¬  lnot ¬  top ⊤  bot ⊥
    intercal ⊤  prime ′  dagger †  angle ∠  triangle △  square □  aleph ℵ  Re ℜ  Im ℑ  degree °
    dots …  ldots …  dotsc …  cdots ⋯  dotsb ⋯  vdots ⋮  ddots ⋱  backslash \  checkmark ✓
    vert |  Vert ‖  | ‖  % %  $ $  & &  # #  _ _  R ℝ  N ℕ  Z ℤ
""")
COMMANDS = _table(r"""
    pm ±  mp ∓  times ×  div ÷  cdot ·  ast *  star ⋆  circ ∘  bullet ∙  cup ∪  cap ∩  setminus ∖
    wedge ∧  land ∧  vee ∨  lor ∨  oplus ⊕  ominus ⊖  otimes ⊗  odot ⊙  lt <  gt >  le ≤  leq ≤
    leqslant ≤  ge ≥  geq ≥  geqslant ≥  ne ≠  neq ≠  approx ≈  sim ∼  simeq ≃  cong ≅  equiv ≡
    propto ∝  ll ≪  gg ≫  lesssim ≲  gtrsim ≳  prec ≺  succ ≻  preceq ⪯  succeq ⪰  in ∈  notin ∉
    ni ∋  subset ⊂  subseteq ⊆  supset ⊃  supseteq ⊇  mid ∣  parallel ∥  perp ⊥  to →  rightarrow →
    gets ←  leftarrow ←  leftrightarrow ↔  Rightarrow ⇒  Leftarrow ⇐  Leftrightarrow ⇔  implies ⇒
    impliedby ⇐  iff ⇔  mapsto ↦  longrightarrow →  longleftarrow ←  Longrightarrow ⇒  uparrow ↑
    downarrow ↓  coloneqq ≔  triangleq ≜  therefore ∴  because ∵  { {  } }  lbrace {  rbrace }
    lbrack [  rbrack ]  langle ⟨  rangle ⟩  lfloor ⌊  rfloor ⌋  lceil ⌈  rceil ⌉  sum ∑  prod ∏
    coprod ∐  int ∫  iint ∬  iiint ∭  oint ∮  bigcup ⋃  bigcap ⋂  bigvee ⋁  bigwedge ⋀  bigoplus ⨁
""")
BINARY = "+−±∓×÷·*⋆∘∙∪∩∖∧∨⊕⊖⊗⊙"
RELATIONS = "=<>≤≥≠≈∼≃≅≡∝≪≫≲≳≺≻⪯⪰∈∉∋⊂⊆⊃⊇∣∥⊥→←↔⇒⇐⇔↦↑↓≔≜∴∵:"
LARGE = "∑∏∐∫∬∭∮⋃⋂⋁⋀⨁"

FUNCTIONS = {"sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "sinh", "cosh"}
FUNCTIONS |= {"tanh", "coth", "exp", "log", "ln", "lg", "det", "dim", "ker", "deg", "gcd", "arg"}
FUNCTIONS |= {"Pr", "min", "max", "inf", "sup", "lim", "liminf", "limsup", "argmin", "argmax"}
SPACES = dict.fromkeys([",", ":", ";", ">", " ", "\n", "enspace", "thinspace"], " ") | {
    "quad": "  ",
    "qquad": "    ",
}
# Sizes and positions mean nothing on a grid of characters.
IGNORED = {"!", "limits", "nolimits", "displaystyle", "textstyle", "scriptstyle", "nonumber"}
IGNORED |= {"notag", "hline", "rm", "it", "bf"}
SIZES = {size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
TEXT = {"text", "textrm", "textit", "textbf", "textsf", "texttt", "textnormal", "mbox", "emph"}
UPRIGHT = {"mathrm", "mathit", "mathsf", "mathtt", "mathnormal"}
FONTS = _table("""
    mathbb DOUBLE-STRUCK  mathbbm DOUBLE-STRUCK  mathds DOUBLE-STRUCK  mathcal SCRIPT
    mathscr SCRIPT  mathfrak FRAKTUR  mathbf BOLD  boldsymbol BOLD  bm BOLD
""")
ACCENTS = _table("""
    hat \u0302  widehat \u0302  bar \u0304  overline \u0305  tilde \u0303  widetilde \u0303
    dot \u0307  ddot \u0308  vec \u20d7  check \u030c  breve \u0306  acute \u0301  grave \u0300
    underline \u0332
""")
# The brackets round each kind of table.
ENVIRONMENTS = {
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": ("{", "}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": ("‖", "‖"),
    "cases": ("{", ""),
    "dcases": ("{", ""),
    **dict.fromkeys(["matrix", "smallmatrix", "array"], ("", "")),
}
EQUATIONS = {"aligned", "align", "split", "gathered", "gather", "equation", "eqnarray", "multline"}

SUPERSCRIPTS = dict(
    zip(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ⊤∘′*†",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡᵀ°′*†",
        strict=True,
    )
)
SUBSCRIPTS = dict(
    zip(
        "0123456789+−=()aehijklmnoprstuvxβγρφχ",
        "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ",
        strict=True,
    )
)


def in_font(character: str, font: str) -> str:
    """The letter or digit in one of Unicode's mathematical alphabets, if it is there."""
    script, _, name = unicodedata.name(character, "").replace("LETTER ", "").partition(" ")
    if script == "DIGIT":
        name = f"DIGIT {name}"
    # The best-known letters, such as ℝ, were encoded earlier and under other names.
    for prefix in (f"MATHEMATICAL {font}", font.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{prefix} {name}")
        except KeyError:
            continue
    return character


@cache
def rare_symbols() -> dict[str, str]:
    """Characters for commands that the tables here lack."""
    from pylatexenc.latex2text import get_default_latex_context_db  # Deferred: a large table.

    return {
        macro.macroname: macro.simplify_repl
        for macro in get_default_latex_context_db().iter_macro_specs()
        # Short names such as \P are more often an author's own than LaTeX's.
        if len(macro.macroname) > 2
        and isinstance(macro.simplify_repl, str)
        and len(macro.simplify_repl.strip()) == 1
    }
