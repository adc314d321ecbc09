#!/usr/bin/env bash
# Prints the instructions that scoring one small frame executes on each engine, on all threads together.
# Needs valgrind, and both builds of ONNX Runtime, which `cargo xtask test arm` fetches.
# Takes some minutes, since valgrind is slow at fused multiplication.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() {
    local target=$1-unknown-linux-gnu
    cargo build --quiet --release --package framescore --features builtin --target "$target" \
        --config "target.$target.linker='$1-linux-gnu-gcc'"
    rustc --edition 2024 -O bench/instructions/inference.rs -o "$work/$1" --target "$target" \
        -Clinker="$1-linux-gnu-gcc" --extern framescore="target/$target/release/libframescore.rlib" \
        -L "target/$target/release/deps" -L target/release/deps
}
build x86_64
build aarch64
rustc --edition 2024 -O --crate-type cdylib bench/instructions/qemu_plugin.rs -o "$work/plugin.so"

x86_64() {
    valgrind --tool=callgrind --callgrind-out-file="$work/counts" "$work/x86_64" "$@" 2>&1 | sed -n 's/.*Collected : //p'
}
aarch64() {
    ORT_DYLIB_PATH=$PWD/target/onnxruntime-aarch64/onnxruntime/capi/libonnxruntime.so.1.28.0 \
        qemu-aarch64 -cpu cortex-a76 -L /usr/aarch64-linux-gnu -plugin "$work/plugin.so" "$work/aarch64" "$@"
}

export ORT_DISABLE_TELEMETRY=1
printf '| engine | x86-64 with AVX2 | Cortex-A76 |\n|---|---|---|\n'
for engine in onnxruntime builtin; do
    printf '| `%s` |' $engine
    for processor in x86_64 aarch64; do
        # Three frames less one leaves out the start-up.
        one=$($processor $engine 1)
        three=$($processor $engine 3)
        printf ' %d million |' $(((three - one + 1000000) / 2000000))
    done
    echo
done
