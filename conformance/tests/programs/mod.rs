//! Seeded programs in the subset of C++ that `docs/cpp.md` states. Some have undefined behaviour.

pub const HELPERS: &str = r#"
#define QUOTE(x) #x
#define SQUARE(x) ((x) * (x))
#define CAREFREE(x) x + 1
#define GLUED(a, b) a##b
enum Level { kLow, kMid = 4, kHigh };
namespace names { constexpr const char* kFirst = "first"; const char kRaw[] = R"x(a"b)x"; const long kBig = 1L << 40; }
std::string Kind(int) { return "i"; }
std::string Kind(unsigned) { return "u"; }
std::string Kind(long) { return "l"; }
std::string Kind(unsigned long) { return "z"; }
std::string Kind(float) { return "f"; }
std::string Kind(double) { return "d"; }
std::string Kind(bool) { return "b"; }
std::string Kind(char) { return "c"; }
std::string Wrap(const std::string& text, const char* open = "<", char close = '>') { return open + text + close; }
int Bump(int& value, int by = 1) { return value += by; }
int Sum(int n) { return n <= 0 ? 0 : n + Sum(n - 1); }
void Grow(std::string& text, std::string more) { more += "~"; text += more; }
template <typename T> T Half(T value) { return value / 2; }
template <typename T> std::string Show(T value) { std::ostringstream out; out << +value; return out.str(); }
"#;

const NUMBER_TYPES: [&str; 9] =
    ["int", "unsigned", "int64_t", "size_t", "short", "uint8_t", "bool", "float", "double"];

/// Each `@i`, `@n`, `@s`, `@b` or `@{` is a hole for an integer, a number, a `std::string`, a test or statements.
const INTEGERS: &[&str] = &[
    "(@i + @i)",
    "@i - @i",
    "(@i * @i)",
    "@i / (@i | 1)",
    "(@i % 7)",
    "(@i & @i)",
    "(@i ^ @i)",
    "(@i << 3)",
    "(@i >> 1)",
    "- @i",
    "~(@i)",
    "(@b ? @i : @i)",
    "(@b)",
    "static_cast<short>(@i)",
    "(unsigned)(@i)",
    "int64_t(+(@i))",
    "(int)(real / 3)",
    "(@s).size()",
    "(@s).find(@s)",
    "(@s).rfind('a')",
    "(@s).find_first_of(\"ab\", 1)",
    "Sum((@i) % 9)",
    "SQUARE(short(+(@i)))",
    "(2 * CAREFREE(@i))",
    "Half(@i + 0)",
    "std::max<long>(@i, @i)",
    "list.size()",
    "table[(@i) & 3]",
    "(text + \"x\")[0]",
    "twice(@i)",
    "Bump(spare)",
    "spare++",
];
const NUMBERS: &[&str] = &[
    "@i",
    "@i",
    "(@n + @n)",
    "(@n * @n)",
    "(@n / 3)",
    "(@n - 0.1f)",
    "(@b ? @n : @n)",
    "float(+(@n))",
    "Half(@n + 0)",
];
const TESTS: &[&str] = &[
    "@n < (@n)",
    "(@i) == (@i)",
    "(@n) >= (@n)",
    "@s == @s",
    "@s < (@s)",
    "!(@b)",
    "(@b && @b)",
    "(@b || @b)",
    "(@s).empty()",
    "(@s).find(\"a\") != std::string::npos",
    "list.empty()",
];
const STRINGS: &[&str] = &[
    "@s + @s",
    "(\"<\" + @s)",
    "@s + 'c'",
    "std::to_string(+(@n))",
    "Show(@n)",
    "Kind(+(@n))",
    "Wrap(@s)",
    "Wrap(@s, \"[\")",
    "(@b ? @s : \"no\")",
    "(@s + \"ab\").substr(1, (@i) & 7)",
    "std::string((@i) & 3, '*')",
    "std::string((@s).c_str())",
    "seen()",
    "std::string(QUOTE(1  + x))",
    "list.at(0)",
    "(@s).append(\"!\")",
];
const STATEMENTS: &[&str] = &[
    "count = @i;",
    "count += @i;",
    "small -= @i;",
    "real *= @n;",
    "real = @n;",
    "++alias;",
    "wide ^= @i;",
    "text += @s;",
    "text = @s;",
    "out << (@n) << ' ';",
    "out << @s;",
    "Grow(text, @s);",
    "list.push_back(@s);",
    "table[(@i) & 3] = @i;",
    "if (@b) { @{ }",
    "if (@b) { @{ } else if (@b) { @{ } else { @{ }",
    "for (int i = 0; i < 3; ++i) { out << i; @{ if (@b) break; }",
    "for (auto item : std::vector<std::string>{@s, \"b\"}) { if (@b) continue; text += item; }",
    "for (auto& item : list) item += '.';",
    "switch ((@i) % 4) { case 0: { @{ } case kLow + 1: { @{ } break; default: { @{ } }",
    "{ int count = 3; do { out << count; } while (--count > 0); }",
    "{ std::string copy = text; copy += \"?\"; auto text = copy; @{ }",
    "[&] { @{ }();",
    "text.insert(0, @s);",
    "if (!text.empty()) text.replace(text.size() / 2, 2, @s);",
    "text.erase(0, (@i) & 1);",
    "std::reverse(list.begin(), list.end());",
    "{ auto more = list; list.insert(list.begin(), more.begin(), more.end()); list.resize(2); }",
    "out << std::setprecision((@i) & 7);",
    "out << std::fixed;",
    "out << std::scientific;",
    "out << std::hex;",
    "out << std::setw(6) << std::setfill('.') << (@n) << std::left;",
    "{ auto now = [=, was = count] { return text + std::to_string(was); }; text += \"z\"; out << now(); }",
];

pub struct Generator {
    state: u64,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        choices[(self.state >> 33) as usize % choices.len()]
    }

    fn fill(&mut self, template: &str, depth: u32) -> String {
        let mut parts = template.split('@');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (hole, rest) = part.split_at(1);
            let is_leaf = depth == 0 || self.pick(&["leaf", "", ""]) == "leaf";
            let chosen = match (hole, is_leaf) {
                ("i", true) => self.pick(&[
                    "count",
                    "small",
                    "wide",
                    "alias",
                    "0",
                    "1",
                    "7",
                    "100",
                    "3u",
                    "5L",
                    "0xff",
                    "'a'",
                    "(+kHigh)",
                    "names::kBig",
                    "GLUED(1, 2)",
                ]),
                ("n", true) => self.pick(&["real", "count", "0.5", "1e-5", "2.5f", "1234567.0", "0.1f", "3"]),
                ("s", true) => self.pick(&[
                    "std::string(text)",
                    "(text + \"\")",
                    "std::string(\"a\" \"b\")",
                    "std::string(names::kFirst)",
                    "std::string(names::kRaw)",
                    "std::string(\"\")",
                ]),
                ("b", true) => self.pick(&["true", "false", "count > 2", "text.size() % 2 == 0"]),
                ("{", true) => "out << '-';",
                ("i", _) => self.pick(INTEGERS),
                ("n", _) => self.pick(NUMBERS),
                ("s", _) => self.pick(STRINGS),
                ("b", _) => self.pick(TESTS),
                _ => self.pick(STATEMENTS),
            };
            // A copy, since a constant `text` cannot be appended to, and an element may be.
            text +=
                &self.fill(&chosen.replace("(@s).append", "std::string(@s).append"), depth.saturating_sub(1));
            text += rest;
        }
        text
    }

    /// A function `CaseN` that returns everything that it computed.
    pub fn case(&mut self, nth: usize) -> String {
        let (small, real) = (self.pick(&NUMBER_TYPES[..6]), self.pick(&NUMBER_TYPES[7..]));
        let body: String = (0..5)
            .map(|_| {
                let statement = self.pick(STATEMENTS);
                format!("  {}\n", self.fill(statement, 3))
            })
            .collect();
        format!(
            "std::string Case{nth}() {{
  int count = 3, spare = 0; {small} small = 200; {real} real = 1.5; uint64_t wide = 9; int& alias = count;
  std::string text = \"ab\"; std::vector<std::string> list{{\"p\", \"q\"}}; long table[4] = {{1, 2}}; std::ostringstream out;
  auto twice = [](int value) {{ return value * 2; }};
  auto seen = [&text]() -> std::string {{ return text; }};
{body}  out << '|' << count << ' ' << spare << ' ' << +small << ' ' << real << ' ' << wide << ' ' << text;
  for (const auto& item : list) out << ',' << item;
  for (auto item : table) out << ';' << item;
  return out.str();
}}
"
        )
    }
}
