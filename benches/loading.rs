//! How loading grows: each kind of input at a tenth of its size and at its full size.

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use test_common::large_inputs;

fn loading(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for input in large_inputs::ALL {
        for count in [input.full_count / 10, input.full_count] {
            let path = folder.path().join(input.file_name);
            std::fs::write(&path, (input.text)(count, folder.path())).unwrap();
            group.bench_function(BenchmarkId::new(input.file_name, count), |run| {
                run.iter(|| finesine::load::scene(&path).unwrap())
            });
        }
    }
}

criterion_group!(benches, loading);
criterion_main!(benches);
