fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("give rustdoc's JSON file")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    // Send and Sync are promises. The other automatic traits come and go with the compiler.
    let incidental = ["::Freeze for", "Unpin for", "UnwindSafe for", "StructuralPartialEq for"];
    let derived =
        ["::clone(&self)", "::eq(&self", "::fmt(&self", "::hash<", "::serialize<", "::deserialize<"];
    for line in api.items().map(ToString::to_string) {
        if !incidental.iter().chain(&derived).any(|noise| line.contains(noise)) {
            println!("{line}");
        }
    }
    Ok(())
}
