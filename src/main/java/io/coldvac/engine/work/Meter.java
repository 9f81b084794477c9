package io.coldvac.engine.work;

import java.util.ArrayList;
import java.util.List;

/** One rate limit. It pays all open debts at the same speed, and saves a little for later while there are none. */
final class Meter {
    /** Savings make up for oversleeping and for short pauses, such as an fsync. They start at nothing. */
    private static final double MAX_SAVED_SECONDS = 0.2;

    private static final double NANOS_PER_SECOND = 1e9;

    private final Ticker ticker;
    private final List<Debt> debts = new ArrayList<>();
    private double perSecond;
    private double saved;
    private long paidUntil;

    /** What one worker still owes. The meter's lock guards it. */
    static final class Debt {
        private double left;
    }

    Meter(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Zero lifts the limit. The new rate holds for open debts too. */
    synchronized void setRate(double perSecond) {
        pay();
        this.perSecond = perSecond;
        saved = Math.min(saved, perSecond * MAX_SAVED_SECONDS);
    }

    synchronized Debt charge(double amount) {
        Debt debt = new Debt();
        if (perSecond > 0) {
            pay();
            double covered = Math.min(saved, amount);
            saved -= covered;
            debt.left = amount - covered;
            if (debt.left > 0) {
                debts.add(debt);
            }
        }
        return debt;
    }

    /** Zero once it is paid. New debts of others can make the wait longer than foretold. */
    synchronized long nanosUntilPaid(Debt debt) {
        if (debt.left == 0 || perSecond == 0) {
            return 0;
        }
        pay();
        double ahead = 0;
        for (Debt other : debts) {
            ahead += Math.min(other.left, debt.left);
        }
        return (long) Math.ceil(ahead / perSecond * NANOS_PER_SECOND);
    }

    /** Drops what is left of a debt whose worker has stopped waiting. */
    synchronized void forgive(Debt debt) {
        if (debt.left > 0) {
            pay();
            debts.remove(debt);
        }
    }

    private void pay() {
        long now = ticker.nanos();
        double funds = (now - paidUntil) * perSecond / NANOS_PER_SECOND;
        paidUntil = now;
        while (!debts.isEmpty()) {
            double smallest =
                    debts.stream().mapToDouble(debt -> debt.left).min().orElseThrow();
            double each = Math.min(smallest, funds / debts.size());
            funds = Math.max(0, funds - each * debts.size());
            debts.forEach(debt -> debt.left -= each);
            if (!debts.removeIf(debt -> debt.left == 0)) {
                return;
            }
        }
        saved = Math.min(saved + funds, perSecond * MAX_SAVED_SECONDS);
    }
}
