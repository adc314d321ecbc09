//! Weighted percentiles on any scale, in fixed memory.

/// Up to this many different values are kept exactly.
const CLUSTERS: usize = 256;

#[derive(Clone, Copy)]
struct Cluster {
    mean: f64,
    weight: f64,
}

#[derive(Clone)]
pub(super) struct Quantiles(Vec<Cluster>);

impl Quantiles {
    pub fn new() -> Self {
        Self(Vec::with_capacity(CLUSTERS + 1))
    }

    pub fn add(&mut self, value: f32, weight: f64) {
        let (clusters, mean) = (&mut self.0, f64::from(value));
        match clusters.binary_search_by(|cluster| cluster.mean.total_cmp(&mean)) {
            Ok(at) => clusters[at].weight += weight,
            Err(at) => clusters.insert(at, Cluster { mean, weight }),
        }
        if clusters.len() > CLUSTERS {
            // Light neighbours merge first, which keeps ranks true. The gap counts a little, so that two modes stay apart.
            let cost =
                |pair: &[Cluster]| (pair[0].weight + pair[1].weight).powi(8) * (pair[1].mean - pair[0].mean);
            let cheapest = clusters.windows(2).map(cost).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            let at = cheapest.map_or(0, |(at, _)| at);
            let (upper, lower) = (clusters.remove(at + 1), &mut clusters[at]);
            lower.weight += upper.weight;
            lower.mean += (upper.mean - lower.mean) * upper.weight / lower.weight;
        }
    }

    /// The least value with `share` of the weight at or below it.
    pub fn at(&self, share: f64) -> Option<f32> {
        let (wanted, mut seen) = (share * self.total(), 0.0);
        let reached = self.0.iter().find(|cluster| {
            seen += cluster.weight;
            seen >= wanted
        });
        reached.map(|cluster| cluster.mean as f32)
    }

    pub fn mean(&self) -> f32 {
        (self.0.iter().map(|cluster| cluster.mean * cluster.weight).sum::<f64>() / self.total()) as f32
    }

    fn total(&self) -> f64 {
        self.0.iter().map(|cluster| cluster.weight).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_true_on_any_scale() {
        type Shape = fn(f32, f32) -> f32;
        // From a random number and the progress, both from 0 to 1.
        let shapes: [Shape; 7] = [
            |random, _| random,
            |random, _| 100.0 * random,
            |random, _| -5000.0 + random,
            |random, _| (30.0 * (random - 0.5)).exp(),
            |random, progress| progress + 0.01 * random,
            |random, _| if random < 0.3 { 0.2 + random / 100.0 } else { 0.8 + random / 100.0 },
            |random, _| if random < 0.001 { 1e30 } else { random / 1e6 },
        ];
        let mut rng = fastrand::Rng::with_seed(3);
        for (index, shape) in shapes.into_iter().enumerate() {
            let mut values: Vec<_> = (0..5000).map(|i| shape(rng.f32(), i as f32 / 5000.0)).collect();
            let mut quantiles = Quantiles::new();
            values.iter().for_each(|&value| quantiles.add(value, 1.0));
            values.sort_by(f32::total_cmp);
            for share in [0.1, 0.5, 0.9] {
                let rank =
                    values.partition_point(|&value| value < quantiles.at(share).unwrap()) as f64 / 5000.0;
                assert!((rank - share).abs() <= 0.01, "shape {index}: rank {rank} for {share}");
            }
        }
    }
}
