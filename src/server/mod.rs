//! The explorer's server: reads a request from HTTP, has the [`Workbench`] answer it, and sends the responses. It also
//! hands out the page, which is built in.
//!
//! A request passes `access` (who may ask), `allowed` (what may be asked) and `queue` (how much at once) before `work`
//! runs it.

mod access;
mod allowed;
mod api;
mod page;
mod queue;
mod refusal;
mod work;

use std::{
    net::{SocketAddr, TcpListener},
    sync::Arc,
};

use axum::{Router, middleware, routing::post, serve::ListenerExt};

use crate::{
    Error, Result,
    commands::{Settings, Workbench},
};
pub use access::Access;
use queue::Queue;

/// The stack of a job's thread. It is that of a program's main thread, which the limits on nesting are set for.
const STACK_BYTES: usize = 8 << 20;

/// What all requests share.
struct Shared {
    workbench: Workbench,
    /// What a request means by the settings that it leaves out.
    defaults: Settings,
    access: Access,
    queue: Queue,
}

/// A server that has its port, and is not yet answering.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    shared: Arc<Shared>,
}

impl Server {
    /// Takes a port; 0 is any free one. `defaults` are the settings of a request that gives none, and if they forbid
    /// building tables, no request can allow it.
    pub fn bind(address: SocketAddr, access: Access, workbench: Workbench, defaults: Settings) -> Result<Server> {
        let refused = |cause| Error::Input(format!("cannot listen on {address}: {cause}; --port 0 picks a free port"));
        let listener = TcpListener::bind(address).map_err(refused)?;
        Ok(Server {
            address: listener.local_addr().map_err(refused)?,
            listener,
            shared: Arc::new(Shared { workbench, defaults, access, queue: Queue::new() }),
        })
    }

    /// What to open in a browser on this machine. It holds the token, if there is one.
    pub fn url(&self) -> String {
        self.shared.access.url(self.address)
    }

    /// Answers requests until the process ends. Jobs use rayon's pool, so this must not be called on one of its threads.
    pub fn run(self) -> Result<()> {
        self.serve().map_err(|cause| Error::Input(format!("the server has stopped: {cause}")))
    }

    fn serve(self) -> std::io::Result<()> {
        let routes = Router::new()
            .route("/api/{command}", post(api::call))
            .fallback(page::file)
            .method_not_allowed_fallback(api::wrong_method)
            .layer(middleware::from_fn_with_state(self.shared.clone(), access::guard))
            .with_state(self.shared);
        self.listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().thread_stack_size(STACK_BYTES).build()?.block_on(async {
            // An answer goes out in several small pieces, and none should wait for the one before to be acknowledged.
            let listener = tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| {
                let _ = stream.set_nodelay(true);
            });
            axum::serve(listener, routes).await
        })
    }
}
