//! Giving floors and ceilings their styles, which flats share where they can.

use crate::map::{FlatStyle, FlatTexture, MapData};

/// A flat with a changed style. Past 65,536 different styles, it stays as it is.
pub fn restyled(data: &mut MapData, flat: FlatTexture, change: impl FnOnce(&mut FlatStyle)) -> FlatTexture {
    /// A style is shared if it is among this many of the latest, so that neighbouring flats are drawn together.
    const STYLES_SEARCHED: usize = 256;

    let styles = &mut data.flat_styles;
    let mut style = match flat {
        FlatTexture::Styled(_, index) => styles[usize::from(index)],
        _ => FlatStyle::PLAIN,
    };
    change(&mut style);
    let Some(texture) = flat.texture() else { return flat };
    if style == FlatStyle::PLAIN {
        return flat;
    }

    let known_index = (0..styles.len()).rev().take(STYLES_SEARCHED).find(|&index| styles[index] == style);
    let Ok(index) = u16::try_from(known_index.unwrap_or(styles.len())) else { return flat };
    if known_index.is_none() {
        styles.push(style);
    }
    FlatTexture::Styled(texture, index)
}
