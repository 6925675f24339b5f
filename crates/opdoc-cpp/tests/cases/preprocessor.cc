#define QUOTE(x) #x
#define EXPAND_AND_QUOTE(x) QUOTE(x)
#define GLUE(a, b) a##b
#define ANSWER 42
#define TWICE(x) ((x) + (x))
#define JOIN(first, ...) std::string(first) + Rest(__VA_ARGS__)
#define OPTIONAL_COMMA(a, ...) Rest(a __VA_OPT__(,) __VA_ARGS__)
#define GNU_COMMA(a, ...) Rest(a, ##__VA_ARGS__)
#define APPLY(f, x) f(x)
#define EMPTY
std::string Rest(const char* a = "-", const char* b = "") { return std::string(a) + b; }
const int loop = 1;
#define loop loop + 1

SAME(QUOTE(a  +   "b\n"), "a + \"b\\n\"");
SAME(QUOTE(ANSWER), "ANSWER");
SAME(EXPAND_AND_QUOTE(ANSWER), "42");
SAME(EXPAND_AND_QUOTE(GLUE(AN, SWER)), "42");
SAME(EXPAND_AND_QUOTE(GLUE(, x) GLUE(y, )), "x y");
SAME(std::to_string(TWICE(TWICE(2)) * 2), "16");
SAME(std::to_string(APPLY(TWICE, loop)), "4");
SAME(JOIN("a"), "a-");
SAME(JOIN("a", "b", "c"), "abc");
SAME(OPTIONAL_COMMA("a") + OPTIONAL_COMMA("b", "c"), "abc");
SAME(GNU_COMMA("a") + GNU_COMMA("b", "c"), "abc");
SAME("a" EMPTY "b\
c", "abc");

#if defined(ANSWER) && ANSWER * 2 > 80 && !defined NOTHING
const char* branch = "first";
#if 0
it's not even C++
#else
const char* inner = "inner";
#endif
#elif 1
const char* branch = "second";
#else
const char* branch = "third";
#endif
SAME(std::string(branch) + inner, "firstinner");

#undef ANSWER
#ifdef ANSWER
const char* branch = "defined twice";
#endif

SAME(R"x(a)" \n)x" "\x41\101\u00e9\xc3\xa9\t", "a)\" \\nAAéé	");
SAME(std::string("a\0b"), "a");
SAME(/* a // b */ "//" // "no"
     "/*", "///*");
