// What is not supplied, or cannot be followed, spoils exactly what it could change.
bool Flag();
void Change(std::string&);

std::string Branch() { std::string text = "a"; if (Flag()) text += "b"; return text; }
std::string EarlyReturn() { if (Flag()) return "a"; return "b"; }
std::string EarlyBreak() { std::string text; for (int i = 0; i < 3; i++) { if (Flag()) break; text += "x"; } return text; }
std::string Passed() { std::string text = "a"; Change(text); return text; }
std::string Aliased() { std::string text = "a"; auto change = [&] { text = "b"; }; if (Flag()) change(); return text; }
std::string Pointed() { std::string text = "a"; auto* pointer = &text; if (Flag()) *pointer = "b"; return text; }
std::string Short() { std::string text = "a"; Flag() && (text = "b").empty(); return text; }
std::string Indexed() { std::vector<std::string> all = {"a", "b"}; all[Flag()] = "c"; return all[0]; }
std::string Unparsed() { std::string text = "a"; try { text = "b"; } catch (...) {} return text; }
std::string Untouched() { std::string kept = "a", other; if (Flag()) other = "b"; return kept; }
UNKNOWN(Branch(), "`Flag` is declared, but not defined");
UNKNOWN(EarlyReturn(), "`Flag`");
UNKNOWN(EarlyBreak(), "`Flag`");
UNKNOWN(Passed(), "`Change`");
UNKNOWN(Aliased(), "`Flag`");
UNKNOWN(Pointed(), "`Flag`");
UNKNOWN(Short(), "`Flag`");
UNKNOWN(Indexed(), "`Flag`");
UNKNOWN(Unparsed(), "`try`");
SAME(Untouched(), "a");

int counter = 0;
int Next() { return ++counter; }
std::string Pair(int a, int b) { return std::to_string(a) + std::to_string(b); }
std::string Unordered() { int i = 0; return Pair(i, i++); }
std::string Ordered() { int i = 0, j = 5; return Pair(j, i++) + Pair(j, j); }
std::string Moved() { std::string a = "a"; std::string b = std::move(a); return a + b; }
std::string Unset() { int n; return std::to_string(n); }
UNKNOWN(std::to_string(Next()), "other code changes `counter`");
UNKNOWN(Unordered(), "order of evaluation");
UNKNOWN(Moved(), "moved");
UNKNOWN(Unset(), "never given a value");
SAME(Ordered(), "5055");

std::string Endless() { for (;;) {} }
std::string Recursive() { return Recursive() + Recursive(); }
std::string Doubling() { std::string text = "a"; while (true) text += text; return text; }
UNKNOWN(Endless(), "endless loop");
UNKNOWN(Recursive(), "limit");
UNKNOWN(Doubling(), "limit");
UNKNOWN(kNowhere, "`kNowhere` is not defined");

int Offset();
std::string Moving() { std::vector<std::string> all = {"a"}; *(all.begin() + Offset()) = "b"; return all[0]; }
std::string& Keep(std::string&);
std::string Kept() { std::string text; auto& kept = Keep(text); text = "a"; kept = "b"; return text; }
UNKNOWN(Moving(), "`Offset`");
UNKNOWN(Kept(), "`Keep`");
UNKNOWN([] { std::string text = "a"; APPEND_MORE(); return text; }(), "`APPEND_MORE`");

std::vector<std::string>& Listed() { static std::vector<std::string> names; return names; }
static bool listed = (Listed().push_back("a"), true);
UNKNOWN(std::to_string(Listed().size()), "changes a global");

static std::string doc = "global";
std::string Shadowing(std::string text) { std::string doc = text; doc += "!"; return doc; }
SAME(Shadowing(doc) + doc, "global!global");

struct Guard { std::string& text; ~Guard() { text += "!"; } };
UNKNOWN([] { std::string text; { Guard guard{text}; } return text; }(), "`Guard`");
