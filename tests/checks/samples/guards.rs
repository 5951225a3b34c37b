// Invented guards. Each function takes two integers and a string, so a test can call it.
const PAGE: i32 = 1 << 2;

pub fn division(a: i32, b: i32, s: &str) -> Result<(), String> {
    if b == 0 || b == -1 {
        return Ok(());
    }
    if a / b == -1 {
        return Err(format!("quotient of {a} is minus one"));
    }
    if a % b < 0 {
        return Err(format!("negative remainder {}", a % b));
    }
    Ok(())
}

pub fn overflow(a: i32, b: i32, s: &str) -> Result<(), String> {
    if a > 0 && b > 0 && a + b < 0 {
        Err("the sum wrapped".to_string())
    } else if a as usize > u32::MAX as usize {
        Err("too large an index".to_string())
    } else if (a as u8) - 1 > 200 || !b == 2 {
        Err("a large byte".to_string())
    } else {
        Ok(())
    }
}

pub fn ranges(a: i32, b: i32, s: &str) -> Result<(), String> {
    if !(-2..PAGE).contains(&a) {
        return Err(format!("{a} is out of range"));
    }
    if matches!(b, 1 | 3..=4) || (a as f64 / b as f64) as u8 == 255 {
        return Err("an unlucky second number".into());
    }
    Ok(())
}

pub fn text(a: i32, b: i32, s: &str) -> Result<(), String> {
    if s.trim().is_empty() {
        return Err("the name is empty".into());
    }
    if s.len() == 4 && !s.starts_with('f') {
        return Err(format!("{s} has four bytes"));
    }
    Ok(())
}

pub fn choice(a: i32, b: i32, s: &str) -> Result<(), String> {
    match a {
        1 | 2 if b > 0 => Err("small with positive".into()),
        1..=3 => Ok(()),
        -1 => Err("minus one is refused".into()),
        _ => Err(format!("no case for {a}")),
    }
}
