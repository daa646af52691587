import random

import pytest

from studyapp.display.maths import to_unicode, unknown_commands

FORMULAS = r"""
\frac{a+b}{c+d}                         ⟹ (a + b)/(c + d)
\frac{ab}{2c}                           ⟹ ab/(2c)
\frac{\frac ab}{\frac cd}               ⟹ (a/b)/(c/d)
a/\frac bc                              ⟹ a/(b/c)
\frac12x                                ⟹ (1/2)x
\frac ab^2                              ⟹ (a/b)²
a-\frac{b-c}{d}                         ⟹ a − (b − c)/d
\frac{(a+b)(c+d)}{(e+f)^2}              ⟹ (a + b)(c + d)/(e + f)²
\frac{1}{(a)(b)}                        ⟹ 1/((a)(b))
\frac{|a|+|b|}{|c-d|}                   ⟹ (|a| + |b|)/|c − d|
\frac{\sin x}{x}                        ⟹ (sin x)/x
\frac{\operatorname{Cov}(X,Y)}{\text{Var}(X)} ⟹ Cov(X, Y)/Var(X)
\frac{n!}{k!(n-k)!}                     ⟹ n!/(k!(n − k)!)
\frac{\partial L}{\partial w_j}         ⟹ ∂L/∂wⱼ
\frac{1}{dx}                            ⟹ 1/(dx)
\ln\frac{1-\epsilon}{\epsilon}          ⟹ ln((1 − ϵ)/ϵ)
{a+1 \over b}                           ⟹ (a + 1)/b
\left(1-\frac1n\right)^n\to e^{-1}      ⟹ (1 − 1/n)ⁿ → e⁻¹
x^23                                    ⟹ x²3
x_i^2+x^{(t+1)}                         ⟹ xᵢ² + x⁽ᵗ⁺¹⁾
{x^2}^3                                 ⟹ (x²)³
x^{2^n}                                 ⟹ x^(2ⁿ)
e^{-x^2/2}                              ⟹ e^(−x²/2)
x^{a*b}                                 ⟹ x^(a*b)
\theta^*+f''(x)+30^\circ                ⟹ θ* + f′′(x) + 30°
\sigma_\varepsilon^2                    ⟹ σ²_ε
w_bx                                    ⟹ w_b x
\hat f_{\text{bag}}(x)                  ⟹ f̂_(bag)(x)
{}^{14}C                                ⟹ ¹⁴C
\hat y+\bar{x_i}+\overline{AB}          ⟹ ŷ + x̄ᵢ + A̅B̅
\widehat{a+b}                           ⟹ hat(a + b)
\sqrt{a+b}+\sqrt p                      ⟹ √(a + b) + √p
\sqrt2\pi+\sqrt{2\pi}                   ⟹ (√2)π + √(2π)
\frac{\sqrt a}{b}                       ⟹ (√a)/b
\sqrt[3]{x}+2\sqrt[n]{x}                ⟹ ∛x + 2(ⁿ√x)
\frac1n\sum_{i=1}^n x_i                 ⟹ (1/n) ∑ᵢ₌₁ⁿ xᵢ
\sum\limits_{b=1}^B f_b                 ⟹ ∑_(b=1)^B f_b
\int_0^\infty f(x)\,dx                  ⟹ ∫₀^∞ f(x) dx
\lim_{n\to\infty}a_n                    ⟹ lim_(n→∞) aₙ
\operatorname*{arg\,max}_c P(c\mid x)   ⟹ arg max_c P(c ∣ x)
\lVert y-X\beta\rVert_2^2+\|-w\|        ⟹ ‖y − Xβ‖₂² + ‖−w‖
P(A|B)-P(B|A)                           ⟹ P(A|B) − P(B|A)
\mathbb E[X]\in\mathbb{R}^n             ⟹ 𝔼[X] ∈ ℝⁿ
\mathcal N(0,1),\mathcal L,\mathbf x    ⟹ 𝒩(0, 1), ℒ, 𝐱
\binom{n}{k}                            ⟹ C(n, k)
x\in[0,1)                               ⟹ x ∈ [0, 1)
a:=-b\cdot-c                            ⟹ a := −b · −c
1{,}000+10,000=50%+3\%                  ⟹ 1,000 + 10,000 = 50% + 3%
\{100,200,300\}                         ⟹ {100,200,300}
x\text{ if $y^2$ is non-zero}           ⟹ x if y² is non-zero
a\not=b\not\in C                        ⟹ a ≠ b ∉ C
a\bmod n                                ⟹ a mod n
\operatorname{MSE}-\operatorname{Var}   ⟹ MSE − Var
\underbrace{a+b}_{\text{bias}}+c        ⟹ [a + b]_(bias) + c
y=\text{[…]}+1                          ⟹ y = […] + 1
\begin{pmatrix}1&2\\3&4\end{pmatrix}    ⟹ (1, 2; 3, 4)
\begin{cases}1,&x>0\\0&\text{else}\end{cases} ⟹ {1, x > 0; 0, else}
\begin{aligned}a&=b\\&=c\\d&=e\\\end{aligned} ⟹ a = b = c; d = e
\lozenge                                ⟹ ◊
"""


@pytest.mark.parametrize("row", FORMULAS.strip().split("\n"))
def test_formulas(row):
    latex, expected = (side.strip() for side in row.split("⟹"))
    assert to_unicode(latex) == expected
    assert unknown_commands(latex) == []


@pytest.mark.parametrize(
    ("latex", "lines"),
    [
        (r"\begin{aligned}ab&=c\\[2pt]&-d\end{aligned}", ["ab = c", "   − d"]),
        (r"f=\begin{cases}10&a\\0&b\end{cases}", ["f = ⎧ 10  a", "    ⎩ 0   b"]),
        (r"A=\begin{bmatrix}\hat x\\2\\3\end{bmatrix}", ["    ⎡ x̂ ⎤", "A = ⎢ 2 ⎥", "    ⎣ 3 ⎦"]),
    ],
)
def test_tall_formulas(latex, lines):
    assert to_unicode(latex, tall=True).split("\n") == lines


def test_what_is_unknown_is_shown_and_named():
    latex = r"\alpha+\foo{a}{b}+\text{\baz}+\begin{tikz}x\end{tikz}"
    assert to_unicode(latex) == r"α + \foo{a}{b} + \baz + \begin{tikz}x\end{tikz}"
    assert unknown_commands(latex) == [r"\foo", r"\baz", r"\begin{tikz}"]


@pytest.mark.parametrize(
    "latex",
    [r"\frac{a}", "{a", "a}", "x^", r"\begin{cases}a", "{" * 2000 + "}" * 2000, "a+" * 3000, "a\\"],
    ids=lambda latex: latex[:16],
)
def test_a_malformed_or_huge_formula_is_shown_as_written(latex):
    assert to_unicode(latex) == latex


def test_any_formula_gives_text():
    pieces = r"""{ } { } ^ _ ' & \\ [ ] ( ) | a 1 - = % $ \frac \sqrt \hat \text \left \right \over
        \begin{cases} \end{cases} \begin \mathbb \operatorname \not \substack \underbrace \, \foo"""
    for seed in range(2000):
        rng = random.Random(seed)
        latex = " ".join(rng.choices(pieces.split(), k=rng.randint(0, 7)))
        assert "\n" not in to_unicode(latex)
        assert isinstance(to_unicode(latex, tall=True), str)
