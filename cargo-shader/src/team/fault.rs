//! Says what went wrong with a request. It quotes no answer, since S3's repeat the credentials.

use std::error::Error as StdError;

use object_store::{Error, RetryError};

pub(super) enum Fault {
    /// The store has no such entry.
    Absent,
    /// It turned down this request, and may take others.
    Refused(String),
    /// It does not work.
    Broken(String),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let answer = chain(&error).find_map(|cause| cause.downcast_ref::<RetryError>());
        let status = answer.and_then(RetryError::status);
        let cause = status.map_or_else(|| root_cause(&error), |it| format!("it answered {it}"));
        match error {
            _ if answer
                .and_then(RetryError::body)
                .is_some_and(|it| it.contains("NoSuchBucket")) =>
            {
                Self::Broken("there is no such bucket".into())
            }
            Error::NotFound { .. } => Self::Absent,
            Error::PermissionDenied { .. } | Error::Unauthenticated { .. } => Self::Refused(cause),
            _ if status.is_some_and(|it| matches!(it.as_u16(), 401 | 403)) => Self::Refused(cause),
            _ => Self::Broken(cause),
        }
    }
}

/// The innermost cause, such as "Connection refused", if the system or TLS gave one.
pub(super) fn root_cause(error: &Error) -> String {
    let of_system = chain(error).filter(|it| it.is::<std::io::Error>() || it.is::<rustls::Error>());
    of_system.last().map_or("it gave no valid answer".into(), ToString::to_string)
}

fn chain(error: &Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    std::iter::successors(Some(error as &dyn StdError), |&error| error.source())
}
