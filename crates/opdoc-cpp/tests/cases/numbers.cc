template <typename T> std::string Print(T value) { std::ostringstream out; out << value; return out.str(); }
enum Colour { red, green = 5, blue, alias = blue + green };
enum class Size : int64_t { small = -1, large };

SAME(Print(7 / 2) + Print(-7 % 3) + Print(7 / 2.0), "3-13.5");
SAME(Print(1u - 2), "4294967295");
SAME(Print(-1 < 1u) + Print(-1L < 1u), "01");
SAME(Print(0x10 + 010 + 0b11 + 1'000), "1027");
SAME(Print(1 << 4 >> 1 | 1 ^ 3 & 2), "11");
SAME(Print('a') + Print('a' + 1) + Print(static_cast<char>('a' + 1)), "a98b");
SAME(Print(0.1f + 0.2f) + " " + Print(1e-5) + " " + Print(1234567.0) + " " + Print(100000.0), "0.3 1e-05 1.23457e+06 100000");
SAME(std::to_string(0.5f) + std::to_string(true), "0.5000001");
SAME(Print((int)2.9) + Print(int(-2.9)) + Print((unsigned short)70000), "2-24464");
SAME(Print(true ? 1 : 2.5) + Print((true ? 1 : 2.5) / 2), "10.5");
SAME(Print(std::numeric_limits<float>::lowest()) + Print(std::numeric_limits<int64_t>::max()), "-3.40282e+389223372036854775807");
SAME(Print(alias) + Print(Colour::blue) + Print(static_cast<int>(Size::large)), "1160");
SAME(Print(std::max(2, 3)) + Print(std::min<size_t>(4, 5)) + Print(std::abs(-2.5)), "342.5");
SAME([] { std::ostringstream out; out << std::fixed << std::setprecision(2) << 2.675 << std::boolalpha << true << std::endl; return out.str(); }(), "2.67true\n");

UNKNOWN(Print(2147483647 + 1), "overflows");
UNKNOWN(Print(1 / 0), "divides by zero");
UNKNOWN(Print(1 << 32), "shifts");
UNKNOWN(Print(static_cast<int>(1e30)), "does not fit");

const int kThree[] = {1, 2, 3};
SAME(Print(sizeof(float) * 8) + Print(sizeof(kThree) / sizeof(int) - 1), "322");

enum class Mode : uint8_t { mean = 1, sum = 2 };
std::ostream& operator<<(std::ostream& out, Mode mode) { return out << (mode == Mode::mean ? "mean" : "sum"); }
Colour operator|(Colour, Colour) { return red; }
SAME([] { std::ostringstream out; out << Mode::sum << green << (green | blue) << (green | 2); return out.str(); }(), "sum507");
