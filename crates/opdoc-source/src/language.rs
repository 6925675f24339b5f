use crate::paths;

/// What a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Cpp,
    /// Protobuf text: an OpList or ApiDefs.
    Pbtxt,
    /// Source or stubs.
    Python,
    Rst,
    Markdown,
    Json,
    Toml,
    Other,
}

const REGISTRATIONS: [&str; 5] =
    ["OPERATOR_SET_SCHEMA", "OPERATOR_SCHEMA", "REGISTER_OP", "_OPERATOR(", "OpSchema"];

impl Language {
    pub fn of_path(path: &str) -> Self {
        match paths::extension(path) {
            "cc" | "cpp" | "cxx" | "c++" | "cu" | "hip" | "h" | "hpp" | "hh" | "hxx" | "cuh" | "inc"
            | "inl" => Self::Cpp,
            "pbtxt" | "textproto" => Self::Pbtxt,
            "py" | "pyi" => Self::Python,
            "rst" | "rest" => Self::Rst,
            "md" | "markdown" => Self::Markdown,
            "json" => Self::Json,
            "toml" => Self::Toml,
            _ => Self::Other,
        }
    }

    /// The usual extension.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Cpp => "cc",
            Self::Pbtxt => "pbtxt",
            Self::Python => "py",
            Self::Rst => "rst",
            Self::Markdown => "md",
            Self::Json => "json",
            Self::Toml => "toml",
            Self::Other => "txt",
        }
    }

    /// The language of `text`, given what its name says.
    ///
    /// Docs quote code and code quotes docs, so the first telling line decides: a quotation
    /// cannot come before the line that opens it.
    pub fn detect(text: &str, named: Self) -> Self {
        let is_page = matches!(named, Self::Rst | Self::Markdown);
        let start = text.trim_start();
        // A comment or a fence around JSON is a mistake to report, and not another language.
        let is_wrapped = named == Self::Json && text.contains("\"operators\":");
        if is_wrapped || start.starts_with('{') && start[1..].trim_start().starts_with('"') {
            return Self::Json;
        }
        let mut previous = "";
        for line in text.lines().take(400) {
            match tell(line.trim_end(), previous) {
                Some(Self::Rst) if named == Self::Markdown && !line.starts_with(".. ") => return named,
                Some(Self::Markdown) if named == Self::Rst && !line.contains('{') => return named,
                Some(language) => return language,
                None => previous = line.trim_end(),
            }
        }
        if !is_page && named != Self::Python && REGISTRATIONS.iter().any(|name| text.contains(name)) {
            return Self::Cpp;
        }
        named
    }
}

fn tell(line: &str, previous: &str) -> Option<Language> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    let is_name =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_.,".contains(c));
    let words: Vec<&str> = line.split(' ').take(4).collect();
    let callee = line.trim_start().split('(').next().unwrap_or_default().trim_end();
    if line.ends_with("op {") && words.len() == 2
        || line.starts_with("op{")
        || starts(&["op { ", "op: {", "graph_op_name:"])
    {
        Some(Language::Pbtxt)
    } else if starts(&[
        "#include",
        "#pragma",
        "#define ",
        "#ifndef ",
        "#ifdef ",
        "/*",
        "// ",
        "static const",
        "constexpr ",
    ]) || starts(&["const char", "std::", "using namespace "])
        || line.starts_with("namespace ") && line.ends_with('{')
        || line.contains('(') && is_name(callee) && REGISTRATIONS.iter().any(|name| callee.contains(name))
    {
        Some(Language::Cpp)
    } else if starts(&["\"\"\"", "r\"\"\"", "'''", "__all__"])
        || starts(&["def ", "async def "]) && line.contains('(')
        || line.starts_with("class ") && line.ends_with(':')
        || matches!(words[..], ["import", name] | ["import", name, "as", _] | ["from", name, "import", _] if is_name(name))
    {
        Some(Language::Python)
    } else if line.starts_with(".. ") || is_underline(line, previous) {
        Some(Language::Rst)
    } else if starts(&["```", ":::{"]) {
        Some(Language::Markdown)
    } else if starts(&["[tool.", "[project]", "[coverage]", "[lint]", "[build-system]"]) {
        Some(Language::Toml)
    } else {
        None
    }
}

fn is_underline(line: &str, title: &str) -> bool {
    let Some(mark) = line.bytes().next().filter(|mark| b"=-~^*".contains(mark)) else { return false };
    line.len() >= 3 && line.bytes().all(|byte| byte == mark) && title.chars().any(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::Language::{self, *};

    #[test]
    fn text_outweighs_name() {
        for (text, language) in [
            ("API\n===\n\n.. autofunction:: f\n", Rst),
            ("  REGISTER_OP(\"A\");", Cpp),
            ("op {\n  graph_op_name: \"A\"\n}", Pbtxt),
            ("@wraps\ndef f():\n    pass\n", Python),
            ("# API\n\n```{eval-rst}\n.. autofunction:: f\n```", Markdown),
            ("{\n  \"version\": 1}", Json),
            ("a shopping list", Other),
        ] {
            assert_eq!(Language::detect(text, Other), language, "{text}");
        }
    }

    #[test]
    fn quotations_do_not_count() {
        assert_eq!(Language::detect("\"\"\"\nTitle\n=====\n\"\"\"", Python), Python);
        assert_eq!(Language::detect("# Guide\n\n```\n#include <a>\n```", Markdown), Markdown);
        assert_eq!(Language::detect("// Ours\n{\"operators\": []}", Json), Json);
        assert_eq!(Language::detect("import this module first.", Rst), Rst);
    }
}
