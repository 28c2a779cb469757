//! Makes a store of an address and the variables that hold its credentials.
//!
//! No error here quotes either: an address that does not parse may have a password anywhere.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key};
use object_store::http::HttpBuilder;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{BackoffConfig, ClientConfigKey, ClientOptions, ObjectStore, RetryConfig};
use percent_encoding::percent_decode_str;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use url::Url;

use super::variable;

const TOKEN: &str = "SHADER_REMOTE_CACHE_TOKEN";
const FORMS: &str = "write it as `s3://bucket/prefix`, `https://host/path` or, with three slashes, `file:///folder`";

pub(super) type Store = Box<dyn ObjectStore>;

pub(super) fn parse(address: &str) -> Result<Url, String> {
    let url = Url::parse(address).map_err(|_| FORMS)?;
    // After a `/`, `?` or `#` in a password, the user's name would be taken for the host.
    if url.scheme() != "file" && url[url::Position::BeforePath..].contains('@') {
        return Err("percent-encode `/`, `?` and `#` in its password, and `@` in its path".into());
    }
    Ok(url)
}

/// The address as messages show it.
pub(super) fn without_secrets(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPath])
}

/// It may wait for a file system, but sends no request.
pub(super) fn open(url: &Url, may_write: bool) -> Result<Store, String> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far sooner")]
    let provider = rustls::crypto::ring::default_provider();
    _ = provider.install_default();
    match url.scheme() {
        "s3" => s3(url),
        "http" | "https" => webdav(url),
        "file" => folder(url.to_file_path().map_err(|()| FORMS)?, may_write),
        _ => Err(FORMS.into()),
    }
}

/// A dropped connection is worth another try. A store that is down is not worth a wait.
fn retries() -> RetryConfig {
    let pause = Duration::from_millis(50);
    let backoff = BackoffConfig { init_backoff: pause, max_backoff: pause * 4, base: 2.0 };
    RetryConfig { backoff, max_retries: 2, ..RetryConfig::default() }
}

fn s3(url: &Url) -> Result<Store, String> {
    if !url.username().is_empty() || url.password().is_some() {
        return Err("give its credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY".into());
    }
    let mut builder = AmazonS3Builder::new();
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        let key = name.strip_prefix("AWS_").and_then(|_| name.to_ascii_lowercase().parse().ok());
        let Some((key, value)) = key.zip(variable(&name)) else { continue };
        // object_store panics on what no header can hold.
        if value.contains(char::is_control) {
            return Err(format!("{name} holds a control character"));
        }
        builder = builder.with_config(key, value);
    }
    let value = |key| builder.get_config_value(&key);
    let endpoint = value(Key::S3Endpoint).or(value(Key::Endpoint));
    let endpoint = endpoint.map(|it| Url::parse(&it).ok().filter(Url::has_host));
    let endpoint =
        endpoint.map(|it| it.ok_or("AWS_ENDPOINT_URL must start with `https://` or `http://`"));
    let is_plain = endpoint.transpose()?.is_some_and(|it| it.scheme() == "http");
    // Without any, object_store would ask the cloud's metadata address, which elsewhere never answers.
    let has_credentials = [
        Key::AccessKeyId,
        Key::SecretAccessKey,
        Key::ContainerCredentialsRelativeUri,
        Key::MetadataEndpoint,
    ]
    .into_iter()
    .any(|key| value(key).is_some())
        || value(Key::WebIdentityTokenFile).and(value(Key::RoleArn)).is_some()
        || value(Key::ContainerCredentialsFullUri)
            .and(value(Key::ContainerAuthorizationTokenFile))
            .is_some();
    if !has_credentials {
        builder = builder.with_skip_signature(true);
    }
    if is_plain {
        builder = builder.with_config(Key::Client(ClientConfigKey::AllowHttp), "true");
    }
    let builder = builder.with_bucket_name(url.host_str().ok_or(FORMS)?).with_retry(retries());
    let store = builder.build().map_err(|_| {
        "the AWS_ variables are incomplete or wrong: a key needs both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
    })?;
    let prefix = Path::from_url_path(url.path()).map_err(|_| "its prefix is no valid path")?;
    Ok(Box::new(PrefixStore::new(store, prefix)))
}

fn webdav(url: &Url) -> Result<Store, String> {
    let login = (!url.username().is_empty() || url.password().is_some()).then(|| {
        let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        format!("Basic {}", STANDARD.encode(Vec::from_iter(percent_decode_str(&login))))
    });
    let mut headers = HeaderMap::new();
    if let Some(value) = variable(TOKEN).map(|token| format!("Bearer {token}")).or(login) {
        let mut value = HeaderValue::from_str(&value)
            .map_err(|_| format!("{TOKEN} holds a control character"))?;
        value.set_sensitive(true);
        headers.insert(AUTHORIZATION, value);
    }
    let is_plain = url.scheme() == "http";
    let options = ClientOptions::new().with_default_headers(headers).with_allow_http(is_plain);
    let base = without_secrets(url);
    let builder = HttpBuilder::new().with_url(base.trim_end_matches('/')).with_retry(retries());
    let store = builder.with_client_options(options.with_no_system_certificates(is_plain)).build();
    Ok(Box::new(store.map_err(|error| super::fault::root_cause(&error))?))
}

fn folder(path: PathBuf, may_write: bool) -> Result<Store, String> {
    // Not the folders above it: if those are missing, the share is not mounted.
    if may_write {
        _ = fs::create_dir(&path);
    }
    let cannot_open =
        |cause: &dyn std::fmt::Display| format!("cannot open `{}`: {cause}", path.display());
    fs::read_dir(&path).map_err(|error| cannot_open(&error))?;
    Ok(Box::new(LocalFileSystem::new_with_prefix(&path).map_err(|error| cannot_open(&error))?))
}
