namespace outer {
const int level = 1;
namespace inner {
int Before() { return level; }
const int level = 2;
int After() { return level; }
}  // namespace inner
}  // namespace outer
namespace short_name = outer::inner;
SAME(std::to_string(outer::inner::Before()) + std::to_string(short_name::After()), "12");

std::string Kind(int) { return "int"; }
std::string Kind(double) { return "double"; }
std::string Kind(bool) { return "bool"; }
std::string Kind(const std::string&) { return "string"; }
std::string Kind(const std::vector<int>&) { return "vector"; }
SAME(Kind('a') + Kind(1.f) + Kind("text") + Kind(std::string()) + Kind(std::vector<int>{1}), "intdoubleboolstringvector");

std::string Greet(const char* name, const std::string& end = "!");
std::string Greet(const char* name, const std::string& end) { return (name ? name : "nobody") + end; }
SAME(Greet("a") + Greet(nullptr, "?"), "a!nobody?");

int Factorial(int n) { return n <= 1 ? 1 : n * Factorial(n - 1); }
int Truncate(double value) { return value; }
SAME(std::to_string(Factorial(10) + Truncate(1.9)), "3628801");

void Extend(std::string& text, std::string copy, std::string* more) { text += "+"; copy += "?"; more->append("*"); }
std::string& Pick(std::string& a, std::string& b, bool first) { return first ? a : b; }
std::string References() {
  std::string a = "a", b("b"), c{"c"};
  Extend(a, b, &c);
  auto& alias = b;
  auto copy = b;
  alias += "&";
  copy += "lost";
  Pick(a, b, false) += "!";
  return a + b + c;
}
SAME(References(), "a+b&!c*");

std::function<std::string(int)> Repeater(const char* word) {
  std::string separator = "-";
  return [=, last = std::string(".")](int times) {
    std::string out;
    for (int i = 0; i < times; ++i) out += word + (i + 1 < times ? separator : last);
    return out;
  };
}
std::string Captures() {
  int n = 1;
  auto by_value = [n] { return n; };
  auto by_reference = [&]() -> int { return n++; };
  n = 5;
  by_reference();
  std::function<int(int)> halve = [](double x) { return x / 2; };
  return std::to_string(by_value()) + std::to_string(n) + std::to_string(halve(5.9));
}
SAME(Repeater("a")(3) + Captures(), "a-a-a.162");

std::string Flow(int n) {
  std::string out;
  switch (n) {
    case 0: out += "zero";
    case 1: { out += "one"; break; }
    default: out += "many"; [[fallthrough]];
    case 2: out += "two";
  }
  int i = 0;
  do { if (++i == 2) continue; else if (i > 3) break; out += '0' + i; } while (true);
  while (n --> 0) out.push_back('.');
  if (auto at = out.find("one"); at != std::string::npos) return out.substr(at);
  return out;
}
SAME(Flow(0) + " " + Flow(2) + " " + Flow(3), "one13 two13.. manytwo13...");

template <typename T> const char* Name() { return "other"; }
template <> const char* Name<float>() { return "float"; }
template <int N, typename T = int> T Scaled(T value) { return N * value; }
SAME(std::string(Name<int>()) + Name<float>() + std::to_string(Scaled<2>(3)) + std::to_string(Scaled<2>(0.25)), "otherfloat60.500000");

struct Base { static constexpr int inputs = 1; };
template <typename T, bool Weighted> struct Reducer;
template <typename T> struct Reducer<T, false> : Base {};
template <typename T> struct Reducer<T, true> : Base { enum { inputs = Base::inputs + 1 }; };
struct Sum { template <typename T> using Op = Reducer<T, true>; static constexpr const char* name = "Sum"; };
template <typename Def, typename T = float> struct Segment {
  using Op = typename Def::template Op<T>;
  static std::string Title() { return prefix + std::string(Def::name) + std::to_string(Op::inputs); }
  static constexpr const char* prefix = "Segment";
};
SAME(Segment<Sum>::Title() + std::to_string((Reducer<int, false>::inputs)), "SegmentSum21");

class Describer {
 public:
  explicit Describer(const char* name, int times = 2) : times_(times), name_{name} { name_ += "!"; }
  std::string operator()(const std::string& prefix) const { return prefix + Repeated(); }
  Describer& More() { this->times_++; return *this; }

 private:
  std::string Repeated() const;
  std::string name_;
  int64_t times_;
};
std::string Describer::Repeated() const { return name_ + std::to_string(times_); }
std::string Objects() {
  Describer first("a");
  Describer copy = first;
  first.More().More();
  std::function<std::string(const std::string&)> wrapped = Describer{"b", 7};
  return first("<") + copy("<") + wrapped(">");
}
SAME(Objects(), "<a!4<a!2>b!7");
SAME([text = std::string("a")]() mutable { return text += "b"; }(), "ab");
UNKNOWN([] { auto next = [n = 0]() mutable { return n++; }; next(); return std::to_string(next()); }(), "mutable");

struct Row { const char* name; int rank = 3; std::string (*describe)(int); };
std::string Number(int n) { return std::to_string(n); }
template <typename T> const char* IsFloat() { return std::is_same<T, float>::value ? "y" : "n"; }
std::string Tables() {
  static const auto* rows = new std::vector<Row>{{.name = "xa", .describe = Number}, {"xb", 4, Number}};
  std::string out;
  for (const Row& row : *rows) out += (row.name + 1) + row.describe(row.rank) + (&row != &rows->back() ? "," : "");
  return out + (out.find('z') == out.npos ? IsFloat<float>() : "") + IsFloat<int>();
}
SAME(Tables(), "a3,b4yn");
