#include "tw_priority.h"

static const double SHARE = 0.5;
static const double ALLOWANCE = 0.010;

bool tw_budget_allows(tw_budget *budget, double worked, double now) {
    double debt = budget->debt + (worked - budget->worked) - SHARE * (now - budget->time);
    // Neither a long rest nor a long flood is remembered.
    *budget = (tw_budget){.debt = debt < 0 ? 0 : debt > ALLOWANCE ? ALLOWANCE : debt, .worked = worked, .time = now};
    return debt <= ALLOWANCE;
}
