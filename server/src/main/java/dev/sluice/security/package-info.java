/**
 * Who may log in, and how secrets are kept: each is encrypted under its database's master key,
 * which is encrypted under the service key in the data folder, under passwords, or both.
 */
package dev.sluice.security;
