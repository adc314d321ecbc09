//! Colour tags, which a video can have in its frames, in its container or in both.

use framescore::{Matrix, Transfer};

/// `None` is untagged.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tags {
    pub matrix: Option<Matrix>,
    pub transfer: Option<Transfer>,
}

/// From text that starts with ffmpeg's name for a matrix.
pub fn matrix(name: &str) -> Option<Matrix> {
    let names = [
        ("bt709", Matrix::Bt709),
        ("smpte240m", Matrix::Bt709),
        ("bt2020", Matrix::Bt2020),
        ("bt470bg", Matrix::Bt601),
        ("smpte170m", Matrix::Bt601),
    ];
    names.into_iter().find(|(known, _)| name.starts_with(known)).map(|(_, matrix)| matrix)
}

/// From text that starts with ffmpeg's name for a transfer function.
pub fn transfer(name: &str) -> Option<Transfer> {
    let names = [
        ("smpte2084", Some(Transfer::Pq)),
        ("arib-std-b67", Some(Transfer::Hlg)),
        ("unknown", None),
        ("reserved", None),
    ];
    names.into_iter().find(|(known, _)| name.starts_with(known)).map_or(Some(Transfer::Sdr), |(_, it)| it)
}

impl Tags {
    /// From "0: Video: prores, none(tv, bt2020nc/bt2020/arib-std-b67, progressive), …", where one name stands
    /// for all three if they are the same.
    pub fn of_stream(line: &str) -> Self {
        let words = line.split([' ', ',', '(', ')']);
        let mut tags = words.filter_map(|word| match word.split('/').collect::<Vec<_>>()[..] {
            [space, _, curve] => Some(Self { matrix: matrix(space), transfer: transfer(curve) }),
            [all] => Some(Self { matrix: Some(matrix(all)?), transfer: Some(Transfer::Sdr) }),
            _ => None,
        });
        tags.next().unwrap_or_default()
    }

    pub fn or(self, other: Self) -> Self {
        Self { matrix: self.matrix.or(other.matrix), transfer: self.transfer.or(other.transfer) }
    }
}
