use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use geovec::{Job, MemoryBudget};

use crate::progress::Reporter;

/// Leaves more than half of a budget for the data.
const BYTES_PER_THREAD: u64 = 128 << 20;

/// Options of every command.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub(crate) struct SessionOptions {
    /// Threads to work on; they never change a result [default: all, but at most one for each 128 MiB of --memory]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory to use for counting and training, such as 4GiB; the rest goes to disk
    /// [default: half of what the machine or container has]
    #[arg(long, global = true, value_name = "SIZE", value_parser = |size: &str| parse_size::parse_size(size))]
    memory: Option<u64>,
    /// The folder for data beyond the memory budget [default: that of the output]
    #[arg(long, global = true, value_name = "DIR")]
    temp_dir: Option<PathBuf>,
    /// Show no progress; notes on skipped input and errors still show
    #[arg(long, short, global = true)]
    quiet: bool,
}

impl SessionOptions {
    fn budget(&self) -> MemoryBudget {
        self.memory.map_or_else(MemoryBudget::default, MemoryBudget::new)
    }
}

/// The threads, memory and messages of one command.
pub(crate) struct Session {
    options: SessionOptions,
    pub(crate) reporter: Arc<Reporter>,
}

impl Session {
    pub(crate) fn start(options: SessionOptions) -> Result<Self> {
        let threads = match options.threads {
            Some(threads) => threads.into(),
            None => {
                let affordable = options.budget().total() / BYTES_PER_THREAD;
                std::thread::available_parallelism()
                    .map_or(1, usize::from)
                    .min(affordable.max(1) as usize)
            }
        };
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
        Ok(Self { reporter: Arc::new(Reporter::new(options.quiet)), options })
    }

    /// A job that shows its progress. It spills beside `output`, since the system's temporary
    /// folder is often in memory itself.
    pub(crate) fn job(&self, output: Option<&Path>) -> Result<Job> {
        let mut budget = self.options.budget();
        if let Some(folder) = &self.options.temp_dir {
            budget = budget.spilling_to(folder);
            budget.spill_file()?;
        } else if let Some(folder) = output.and_then(Path::parent) {
            budget = budget.spilling_to(if folder.as_os_str().is_empty() {
                Path::new(".")
            } else {
                folder
            });
        }
        let reporter = self.reporter.clone();
        Ok(Job::default().with_memory(budget).with_progress(move |news| reporter.show(news)))
    }

    pub(crate) fn wrote_vectors(&self, path: &Path, vectors: &geovec::Embeddings) {
        self.wrote(
            path,
            format_args!(
                "{} words, {} dimensions",
                crate::print::count(vectors.len()),
                vectors.dim()
            ),
        );
    }

    pub(crate) fn wrote(&self, path: &Path, what: impl Display) {
        self.reporter.status(format_args!("wrote {}: {what}", path.display()));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.reporter.clear();
    }
}
