//! Shares work out among threads, under Cargo's jobserver where there is one.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::{Condvar, Mutex, OnceLock, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::compile::SymbolTable;
use crate::support::lock;

/// Making a symbol table takes about as long as this many ordinary shaders.
const JOBS_WORTH_A_TABLE: usize = 48;
/// A queue that lasts this long has slow shaders, and is worth another table whatever its length.
const SLOW_QUEUE: Duration = Duration::from_millis(1500);
/// Starting a thread takes about as long as reading a few files.
const QUICK_ITEMS_WORTH_A_THREAD: usize = 32;

/// How many threads may work at once.
#[derive(Clone, Debug)]
pub struct Parallelism {
    threads: usize,
    jobserver: Option<&'static jobserver::Client>,
}

impl Parallelism {
    /// `threads` threads, or one for each core.
    pub fn threads(threads: Option<NonZero<usize>>) -> Self {
        Self {
            threads: threads
                .or_else(|| thread::available_parallelism().ok())
                .map_or(1, NonZero::get),
            jobserver: None,
        }
    }

    /// For a build script or a macro: as many as Cargo has tokens for.
    pub fn under_cargo() -> Self {
        static CLIENT: OnceLock<Option<jobserver::Client>> = OnceLock::new();
        // SAFETY: Cargo keeps the descriptors that it names open for build scripts and for rustc. They
        // are checked to be pipes, and the client is never dropped, so nothing closes them under it.
        let client =
            CLIENT.get_or_init(|| unsafe { jobserver::Client::from_env_ext(true) }.client.ok());
        Self {
            jobserver: client.as_ref(),
            ..Self::threads(env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()))
        }
    }

    /// The same limit, for the Cargo that builds a shared compiler.
    pub(super) fn jobs(&self) -> shader_worker::Jobs {
        shader_worker::Jobs { jobserver: self.jobserver, count: self.threads }
    }
}

/// The items that need one symbol table, or none.
struct Queue {
    table: Option<SymbolTable>,
    items: VecDeque<usize>,
    /// The threads whose workers have the table.
    threads: Vec<usize>,
}

struct Scheduler {
    queues: Mutex<Vec<Queue>>,
    emptied: Condvar,
    started: Instant,
}

/// What `work` gives for each item, in order. A thread joins another on a symbol table only if that
/// repays making the table again.
pub(crate) fn run<T: Send, R: Send>(
    items: Vec<(Option<SymbolTable>, T)>,
    parallelism: &Parallelism,
    work: &(dyn Fn(T) -> R + Sync),
) -> Vec<R> {
    let (mut tables, mut slots) = (Vec::new(), Vec::new());
    for (table, item) in items {
        tables.push(table);
        slots.push(Mutex::new((Some(item), None)));
    }
    run_by_index(tables, parallelism, &|index| {
        let mut slot = lock(&slots[index]);
        slot.1 = slot.0.take().map(work);
    });
    slots.iter().filter_map(|slot| lock(slot).1.take()).collect()
}

/// What `work` gives for each index below `count`. It is for work as quick as reading a file.
pub(crate) fn map<T: Send>(
    count: usize,
    parallelism: &Parallelism,
    work: &(dyn Fn(usize) -> T + Sync),
) -> Vec<T> {
    let batches =
        (0..count).step_by(QUICK_ITEMS_WORTH_A_THREAD).map(|first| (None, first)).collect();
    let batch = |first: usize| {
        (first..count.min(first + QUICK_ITEMS_WORTH_A_THREAD)).map(work).collect::<Vec<_>>()
    };
    run(batches, parallelism, &batch).into_iter().flatten().collect()
}

/// Not generic, so that it is compiled once.
fn run_by_index(
    tables: Vec<Option<SymbolTable>>,
    parallelism: &Parallelism,
    work: &(dyn Fn(usize) + Sync),
) {
    let helpers = parallelism.threads.min(tables.len()).saturating_sub(1);
    let scheduler = Scheduler::new(tables);
    let serve = |thread: usize| {
        while let Some(item) = scheduler.next(thread) {
            work(item);
        }
    };
    let (sender, tokens) = mpsc::channel();
    let tokens = Mutex::new(tokens);
    let jobserver = parallelism.jobserver.filter(|_| helpers > 0);
    let acquirer = jobserver
        .map(|client| client.clone().into_helper_thread(move |token| _ = sender.send(token)));
    let _lent = thread::scope(|scope| {
        for thread in 1..=helpers {
            let (serve, tokens) = (&serve, &tokens);
            acquirer.iter().flatten().for_each(jobserver::HelperThread::request_token);
            // If no thread can be started, this one does all the work.
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                let token = jobserver.map(|_| lock(tokens).recv());
                if matches!(token, None | Some(Ok(Ok(_)))) {
                    serve(thread);
                }
            });
        }
        // This thread holds the process's implicit token, so `-j1` cannot hang.
        serve(0);
        // Ends the wait of each thread that got no token.
        drop(acquirer);
        // A helper that lent its token while it waited for a shared compiler may need this one.
        (helpers > 0).then(|| parallelism.jobs().lend_token_if_any_was_lent())
    });
}

impl Scheduler {
    fn new(tables: Vec<Option<SymbolTable>>) -> Self {
        let mut queues: Vec<Queue> = Vec::new();
        for (item, table) in tables.into_iter().enumerate() {
            match queues.iter_mut().find(|queue| queue.table == table) {
                Some(queue) => queue.items.push_back(item),
                None => {
                    queues.push(Queue { table, items: VecDeque::from([item]), threads: Vec::new() })
                }
            }
        }
        Self { queues: Mutex::new(queues), emptied: Condvar::new(), started: Instant::now() }
    }

    fn next(&self, thread: usize) -> Option<usize> {
        let mut queues = lock(&self.queues);
        while !queues.is_empty() {
            let is_slow = self.started.elapsed() > SLOW_QUEUE;
            let rank = |queue: &Queue| match queue.threads.len() {
                _ if queue.threads.contains(&thread) => Some((2, queue.items.len())),
                0 => Some((1, queue.items.len())),
                others => {
                    let repays = queue.table.is_none()
                        || is_slow
                        || queue.items.len() / others >= JOBS_WORTH_A_TABLE;
                    repays.then_some((0, queue.items.len() / others))
                }
            };
            let best = queues
                .iter()
                .enumerate()
                .filter_map(|(index, queue)| Some((rank(queue)?, index)))
                .max();
            let Some((_, index)) = best else {
                queues = self
                    .emptied
                    .wait_timeout(queues, SLOW_QUEUE / 4)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
                continue;
            };
            let queue = &mut queues[index];
            if !queue.threads.contains(&thread) {
                queue.threads.push(thread);
            }
            let item = queue.items.pop_front();
            if queue.items.is_empty() {
                queues.remove(index);
                self.emptied.notify_all();
            }
            return item;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn done_by(parallelism: &Parallelism) -> Vec<(u32, thread::ThreadId)> {
        let done = Mutex::new(Vec::new());
        let items = (0..300).map(|item| (Some(format!("{}", item % 3)), item)).collect();
        run(items, parallelism, &|item| lock(&done).push((item, thread::current().id())));
        let mut done = done.into_inner().unwrap();
        done.sort_by_key(|(item, _)| *item);
        done
    }

    #[test]
    fn every_item_is_done_once() {
        let done = done_by(&Parallelism::threads(NonZero::new(4)));
        assert!(done.iter().map(|(item, _)| *item).eq(0..300));
    }

    #[test]
    fn quick_work_comes_back_in_order() {
        for count in [0, 1, 32, 33, 1000] {
            let squares = map(count, &Parallelism::threads(NonZero::new(4)), &|n| n * n);
            assert!(squares.into_iter().eq((0..count).map(|n| n * n)));
        }
    }

    #[test]
    fn without_tokens_the_calling_thread_does_everything() {
        let jobserver = Some(&*Box::leak(Box::new(jobserver::Client::new(0).unwrap())));
        let done = done_by(&Parallelism { threads: 4, jobserver });
        assert_eq!(
            done.iter().filter(|(_, thread)| *thread == thread::current().id()).count(),
            300
        );
    }
}
