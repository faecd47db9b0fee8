/** Runs a login's statements: the one door between the protocols and everything behind them. */
package dev.sluice.session;
