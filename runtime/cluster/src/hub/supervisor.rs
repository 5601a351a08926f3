//! Runs the server in a way that fits the room on its disk, and changes that as the room does.

use super::HubError;
use super::config::Config;
use super::disk::{Disk, Room};
use super::server::Server;
use crate::{Shortage, Store};
use std::time::{Duration, Instant};
use xvm_jobs::describe_bytes;

/// The server writes less in this time than lies between two of the disk's limits.
const LOOK_INTERVAL: Duration = Duration::from_millis(5);

/// A quota does not show in the free room, so after a write has failed the next waits this long.
const AFTER_FAILED_WRITE: Duration = Duration::from_secs(5);

pub struct Supervisor<'a> {
    pub config: Config<'a>,
    pub server: Server,
    disk: Disk,
    warn: fn(&str),
    /// While the server refuses records: the time before which it must go on doing so.
    refuses_until: Option<Instant>,
    /// The last that was said of the room.
    told: Option<Shortage>,
}

impl<'a> Supervisor<'a> {
    pub async fn start(config: Config<'a>, disk: Disk, warn: fn(&str)) -> Result<Self, HubError> {
        // A site hub stores nothing.
        let has_room = config.is_site() || disk.take_reserve() || disk.room() > Room::Scarce;
        let (server, has_room) = launch(&config, &disk, has_room, warn).await?;
        let refuses_until = (!has_room).then(Instant::now);
        Ok(Supervisor { config, server, disk, warn, refuses_until, told: None })
    }

    /// Completes only if the server ends by itself. `store` tells the cluster of a shortage.
    pub async fn keep_room(&mut self, store: &Store) -> Result<std::convert::Infallible, HubError> {
        loop {
            let write_has_failed = tokio::select! {
                biased;
                trouble = self.server.full_disk() => trouble.map(|()| true)?,
                () = tokio::time::sleep(LOOK_INTERVAL) => false,
            };
            let room = self.disk.room();
            let least = if self.refuses_until.is_some() { Room::Critical } else { Room::Scarce };
            if write_has_failed || room < least {
                // Stopping in order would write to the disk.
                self.server.kill().await;
                self.tell(Some(Shortage::Full));
                (self.server, _) = launch(&self.config, &self.disk, false, self.warn).await?;
                let wait = if write_has_failed { AFTER_FAILED_WRITE } else { Duration::ZERO };
                self.refuses_until = Some(Instant::now() + wait);
            } else if self.refuses_until.is_some_and(|until| Instant::now() > until)
                && self.disk.take_reserve()
            {
                self.server.stop().await;
                let (server, has_room) = launch(&self.config, &self.disk, true, self.warn).await?;
                (self.server, self.refuses_until) = (server, (!has_room).then(Instant::now));
            } else {
                let low = (room < Room::Ample).then_some(Shortage::Low);
                let shortage = self.refuses_until.map(|_| Shortage::Full).or(low);
                shortage.into_iter().for_each(|shortage| store.shortages.report(shortage));
                self.tell(shortage);
            }
        }
    }

    fn tell(&mut self, shortage: Option<Shortage>) {
        if std::mem::replace(&mut self.told, shortage) != shortage {
            let news = shortage.map_or("the hub has room again".into(), |it| it.to_string());
            (self.warn)(&format!("{news} ({} free)", describe_bytes(self.disk.free())));
        }
    }
}

/// Without `has_room` the server refuses every record, but jobs can still be read and removed.
/// Returns the server, and whether it still had room by the time that it started.
async fn launch(
    config: &Config<'_>,
    disk: &Disk,
    mut has_room: bool,
    warn: fn(&str),
) -> Result<(Server, bool), HubError> {
    loop {
        if !has_room {
            disk.release_reserve().await;
            disk.wait_for_any_room(warn).await;
        }
        let start = async {
            // With no limit the server takes three quarters of what is free, whatever it holds already.
            config.write_server_files(if has_room { disk.total } else { 1 })?;
            Server::start(&config.folder, warn).await
        };
        match start.await {
            // Something else may fill the disk at any moment of a start.
            Err(error) if disk.is_cause_of(&error) && !config.is_site() => has_room = false,
            started => return Ok((started?, has_room)),
        }
    }
}
