/** A gateway with more to do than it may take on, or with too little memory or disk. */
package dev.sluice.sqltests.load;
