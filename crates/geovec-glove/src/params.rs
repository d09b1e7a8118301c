use geovec_core::Error;
use serde::{Deserialize, Serialize};

use crate::Result;

/// How the learning rate changes over a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Schedule {
    /// It stays, as in Stanford's trainer.
    Constant,
    /// It falls in a straight line to zero.
    Falling,
}

impl Schedule {
    /// Every schedule.
    pub const ALL: [Self; 2] = [Self::Constant, Self::Falling];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Constant => "constant",
            Self::Falling => "falling",
        }
    }
}

/// How a word's two trained vectors become one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    /// Word plus context vector, as in Stanford's trainer.
    Sum,
    /// The same, after scaling each to unit length.
    UnitSum,
    /// The word vector alone.
    Word,
}

impl Combine {
    /// Every way.
    pub const ALL: [Self; 3] = [Self::Sum, Self::UnitSum, Self::Word];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::UnitSum => "unit-sum",
            Self::Word => "word",
        }
    }
}

/// How to train.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GloveParams {
    /// The length of each vector, from 1 to 65,536.
    pub dim: usize,
    /// Passes over the matrix.
    pub epochs: u32,
    /// The count at which a cell has full weight.
    pub x_max: f32,
    /// The power in the weight f(x) = min(1, (x / x_max)^alpha).
    pub alpha: f32,
    /// The learning rate at the start.
    pub rate: f32,
    /// How the rate changes.
    pub schedule: Schedule,
    /// How fast AdaGrad shrinks a vector's steps; 1 is as in Stanford's trainer.
    pub damping: f32,
    /// How the result is made from the word and context vectors.
    pub combine: Combine,
    /// Sets the starting values and the order of the tiles.
    pub seed: u64,
}

impl Default for GloveParams {
    /// Settings that give better vectors than the paper's in a quarter of the epochs.
    fn default() -> Self {
        Self {
            epochs: 15,
            x_max: 10.0,
            rate: 0.15,
            schedule: Schedule::Falling,
            damping: 100.0,
            combine: Combine::UnitSum,
            ..Self::paper()
        }
    }
}

impl GloveParams {
    /// The recipe of Padarian and Fuentes (2019), with Stanford's defaults where they state none.
    pub fn paper() -> Self {
        Self {
            dim: 300,
            epochs: 60,
            x_max: 100.0,
            alpha: 0.75,
            rate: 0.05,
            schedule: Schedule::Constant,
            damping: 1.0,
            combine: Combine::Sum,
            seed: 1,
        }
    }

    /// Fails if a parameter is out of range or NaN.
    pub fn check(&self) -> Result<()> {
        let Self { dim, epochs, x_max, alpha, rate, damping, .. } = *self;
        let positive = |name, value: f32| {
            Error::check_parameter(
                value > 0.0 && value.is_finite(),
                name,
                "a positive number",
                value,
            )
        };
        Error::check_parameter(
            (1..=1 << 16).contains(&dim),
            "the dimension",
            "from 1 to 65536",
            dim,
        )?;
        Error::check_parameter(epochs > 0, "the number of epochs", "at least 1", epochs)?;
        positive("x-max", x_max)?;
        positive("alpha", alpha)?;
        positive("the learning rate", rate)?;
        Ok(positive("the damping", damping)?)
    }

    /// Each parameter's name and value.
    pub(crate) fn describe(&self) -> Vec<(&'static str, String)> {
        let Self { dim, epochs, x_max, alpha, rate, schedule, damping, combine, seed } = *self;
        vec![
            ("dim", dim.to_string()),
            ("epochs", epochs.to_string()),
            ("x-max", x_max.to_string()),
            ("alpha", alpha.to_string()),
            ("rate", rate.to_string()),
            ("schedule", schedule.name().to_owned()),
            ("damping", damping.to_string()),
            ("combine", combine.name().to_owned()),
            ("seed", seed.to_string()),
        ]
    }

    /// The rate once `done`, a share of the whole run, has passed.
    pub(crate) fn rate_at(&self, done: f64) -> f32 {
        match self.schedule {
            Schedule::Constant => self.rate,
            Schedule::Falling => self.rate * (1.0 - done) as f32,
        }
    }
}
