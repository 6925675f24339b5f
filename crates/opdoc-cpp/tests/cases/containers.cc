std::string Join(const std::vector<std::string>& items) {
  std::string out;
  for (const auto& item : items) out += (out.empty() ? "" : ",") + item;
  return out;
}
const std::vector<std::string>& Shared() {
  static const std::vector<std::string> items = {"a", "b"};
  return items;
}
std::string Vectors() {
  auto items = Shared();
  items.push_back("c");
  items.insert(items.end(), Shared().begin(), Shared().end());
  items.insert(items.begin() + 1, {"x", "y"});
  items.erase(items.begin());
  items.emplace_back(2, 'z');
  for (auto& item : items) item += "'";
  items.back() = items.front() + items.at(1);
  std::sort(items.begin(), items.end());
  return Join(items) + " " + Join(Shared()) + " " + Join(std::vector<std::string>(2, "n"));
}
SAME(Vectors(), "a',b',b',c',x',x'y',y' a,b n,n");

static const char* const kNames[] = {"one", "two", "three"};
constexpr int kGrid[2][3] = {{1, 2}, {4, 5, 6}};
void Zero(int values[]) { values[1] = 0; }
std::string Arrays() {
  std::string out;
  for (size_t i = 0; i < sizeof(kNames) / sizeof(kNames[0]); i++) out += kNames[i][0];
  int values[3] = {7, 8, 9};
  Zero(values);
  for (int value : values) out += std::to_string(value);
  std::array<int, 2> fixed{3};
  return out + std::to_string(kGrid[0][2] + kGrid[1][2] + fixed[0] + fixed[1] + std::size(kNames));
}
SAME(Arrays(), "ott70912");

struct Entry { const char* name; int64_t value = 7; std::string note; };
std::string Records() {
  std::vector<Entry> entries = {{"a", 1, "!"}, {"b"}};
  std::map<std::string, int> counts = {{"z", 1}, {"y", 2}};
  for (const Entry& entry : entries) counts[entry.name + entry.note] += entry.value;
  std::string out;
  for (const auto& [name, count] : counts) out += name + std::to_string(count);
  std::pair<int, std::string> pair{1, "p"};
  return out + pair.second + std::to_string(counts.count("y")) + std::to_string(counts.find("z")->second);
}
SAME(Records(), "a!1b7y2z1p11");

std::string Strings() {
  std::string text = "hello {name}, {name}";
  for (size_t at = 0; (at = text.find("{name}", at)) != std::string::npos; at += 2) text.replace(at, 6, "é");
  text.insert(0, 2, '>').erase(2, 1);
  text[2] = std::toupper(text[2]);
  std::string word = text.substr(text.find_first_not_of('>'), 4);
  std::transform(word.begin(), word.end(), word.begin(), [](unsigned char c) { return std::tolower(c); });
  return text + word + std::to_string(text.size()) + (word == "ello" && word < "f" ? "=" : "!");
}
SAME(Strings(), ">>Ello é, éello13=");

UNKNOWN(std::string("é").substr(1), "UTF-8");
UNKNOWN(std::vector<std::string>{"a"}[1], "out of range");
UNKNOWN(std::string("a") == "a" && "b" == "b" ? "x" : "y", "addresses");
UNKNOWN([] { std::string out; for (auto& it : std::unordered_set<std::string>{"a", "b"}) out += it; return out; }(), "unordered");

std::string Algorithms() {
  std::vector<std::string> all = {"a", "bb", "c", "bb"}, more;
  std::copy_if(all.begin(), all.end(), std::back_inserter(more), [](const std::string& it) { return it.size() > 1; });
  all.erase(std::remove(all.begin(), all.end(), "bb"), all.end());
  std::transform(all.begin(), all.end(), std::back_inserter(more), [](std::string it) { return "<" + it + ">"; });
  bool any = std::any_of(more.begin(), more.end(), [](const auto& it) { return it == "<c>"; });
  return std::accumulate(more.begin(), more.end(), std::string(any ? "+" : "-")) + std::to_string(std::stoi(" -12px"));
}
SAME(Algorithms(), "+bbbb<a><c>-12");
