#include "engine/check/checker/history.h"

void mv_history_add(MvHistory *history, const MvEntry *entry)
{
    const MvCase *tried = &entry->tried;
    bool has_failed = entry->is_stuck || entry->noticed.fault > MV_FAULT_RETURN_CODE;

    if (tried->n_ranks != history->n_ranks) {
        history->has_lost_size |= history->n_failed > 0 && history->n_passed == 0;
        history->n_ranks = tried->n_ranks;
        history->n_passed = history->n_failed = 0;
        history->has_choice = history->has_failed_plain = false;
    }
    history->uses_collective |= entry->noticed.fault == MV_FAULT_COLLECTIVE;
    history->has_choice |= entry->has_choice;
    if (tried->n_ranks == 1 || tried->count == 0)
        return;
    history->n_passed += !has_failed;
    history->n_failed += has_failed;
    history->has_passed |= !has_failed;
    history->has_passed_plain |= !has_failed && tried->tier == MV_TIER_PLAIN;
    history->has_failed_plain |= has_failed && tried->tier == MV_TIER_PLAIN;
}

/* Failures are slow. So once a whole size has failed, a size that fails its plain case gets no
 * other. That would be unfair to code that needs another type or count than the plain one's, or
 * that fails by chance. */
static bool is_hopeless(const MvHistory *history)
{
    return history->has_failed_plain && history->has_lost_size && !history->has_choice &&
           (history->has_passed_plain || !history->has_passed);
}

bool mv_is_worth_trying(const MvHistory *history, const MvCase *tried)
{
    if (history->uses_collective)
        return false;
    if (tried->n_ranks != history->n_ranks)
        return !tried->needs_choice;
    return !is_hopeless(history) && (!tried->needs_choice || history->has_choice);
}
