use geovec_eval::{Protocol, Report, Suite};

use crate::{Model, Result};

impl Model {
    /// Scores the model, putting the suite's words through its text pipeline.
    ///
    /// To compare models, pass each one's [`searcher`](Self::searcher) to
    /// [`eval::compare`](crate::eval::compare).
    pub fn evaluate(&self, suite: &Suite, protocol: &Protocol) -> Result<Report> {
        Ok(geovec_eval::evaluate(&self.searcher(), suite, protocol)?)
    }
}
