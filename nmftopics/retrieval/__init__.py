"""Rank documents for a query or for another document, and users by their interests."""

from .index import Index
from .users import merge_users, rank_users

__all__ = ["Index", "merge_users", "rank_users"]
