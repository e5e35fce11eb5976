//! `endlore serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use clap::Args;
use serde::Serialize;

use super::Setup;
use crate::{
    Result,
    commands::Response,
    server::{Access, Server},
};

/// Explore endings in a browser: a board with reasons, depthcharts, landmarks, lessons, practice and proofs
#[derive(Args)]
#[command(after_help = "Examples:\n  endlore serve --open\n  endlore serve --host 0.0.0.0 --name club.example.org")]
pub struct Serve {
    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,
    /// Open the page in your browser
    #[arg(long)]
    open: bool,
    /// The address to listen on. Beyond loopback, every request needs the token
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A host name to answer to, besides localhost and the machine's numbers
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    /// The token to ask for [default: none on loopback, and otherwise a random one]
    #[arg(long, env = "ENDLORE_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

/// Where the page is.
#[derive(Serialize)]
struct Address<'a> {
    url: &'a str,
}

impl Response for Address<'_> {
    fn text(&self) -> String {
        self.url.into()
    }
}

impl Serve {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let access = Access::new(self.host, self.token, self.names)?;
        let address = SocketAddr::new(self.host, self.port);
        let server = Server::bind(address, access, setup.job.workbench().clone(), setup.job.settings().clone())?;
        let url = server.url();
        setup.out.show(&Address { url: &url })?;
        setup.out.flush()?;
        if !self.host.is_loopback() {
            setup.out.notice("note: other machines can reach this server, and the token travels unencrypted");
        }
        if self.open
            && let Err(cause) = open::that_detached(&url)
        {
            setup.out.notice(&format!("note: no browser would open ({cause}); open that address yourself"));
        }
        server.run().map(|()| 0)
    }
}
