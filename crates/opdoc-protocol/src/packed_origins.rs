//! Origins as file names and one array of numbers. A long page has thousands, and as objects they would
//! take most of a frame to cross from the worker.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use crate::{Origin, Place};

pub fn serialize<S: Serializer>(origins: &[Origin], serializer: S) -> Result<S::Ok, S::Error> {
    let (mut files, mut numbers) = (Vec::new(), Vec::new());
    for Origin { line, place } in origins {
        if files.last() != Some(&&place.file) {
            files.push(&place.file);
        }
        for number in [*line, files.len() as u32 - 1, place.line, place.column, place.from, place.to] {
            numbers.extend(number.to_le_bytes());
        }
    }
    (files, ByteBuf::from(numbers)).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Origin>, D::Error> {
    let (files, numbers) = <(Vec<String>, ByteBuf)>::deserialize(deserializer)?;
    let origin = |numbers: &[[u8; 4]; 6]| {
        let [own_line, file, line, column, from, to] = numbers.map(u32::from_le_bytes);
        let file = files.get(file as usize).cloned().unwrap_or_default();
        Origin { line: own_line, place: Place { file, line, column, from, to } }
    };
    Ok(numbers.as_chunks().0.as_chunks().0.iter().map(origin).collect())
}
